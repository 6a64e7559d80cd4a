import html
import json
import random
from decimal import Decimal

import pytest

from extraction.values import Availability, PageKind
from extraction.variants import MAX_VARIANTS, limit_notice, page_variants
from tests.extraction.variants.pages import (
    URL,
    prices,
    product_page,
    read,
    script,
    select,
    shopify_product,
)

SIZES = {"500 ml": "18.00", "1 l": "30.00"}
OIL = shopify_product({"500 ml": 1800, "1 l": 3000})
SIZE_LIST = select("Size", list(SIZES))


def each_size(make):
    return [make(n, size, price) for n, (size, price) in enumerate(SIZES.items(), 101)]


def cents(price):
    return int(Decimal(price) * 100)


def named(variants, key="variants", **more):
    return {"name": "Fern Oil", key: variants, **more}


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def offer(price, **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "GBP", **more}


def graphql_variant(number, size, price):
    options = [{"name": "Size", "value": size}]
    amount = {"amount": price, "currencyCode": "GBP"}
    return {"node": {"id": f"gid://a/B/{number}", "selectedOptions": options, "price": amount}}


def with_unused_sale_price(number, size, price):
    return {"attributes": {"Size": size}, "price": cents(price), "salePrice": 5, "onSale": False}


def by_value_ids(number, size, price):
    return {"optionsSelections": [number], "price": 40, "comparePrice": float(price)}


def matrix(value, **more):
    values = each_size(lambda n, size, price: {"label": size, "products": [n]} | value(price))
    return script({"attributes": {"7": {"label": "Size", "options": values}}, **more})


SLUGS = {"500-ml": "500 ml", "1-l": "1 l"}
VARIATIONS = [
    {"variation_id": n, "attributes": {"attribute_pa_quantity": slug}, "display_price": price}
    for n, slug, price in [(101, "500-ml", 18), (102, "1-l", 30)]
]
SHAPES = {
    "cents in a script": script(OIL),
    "a JavaScript literal": SIZE_LIST
    + """<script>init({variants: [{id: 1, title: '500 ml', price: 18.00,},
        {id: 2, title: '1 l', price: 30.00}]})</script>""",
    "JSON cut into strings": "".join(
        script([1, part], "stream = ") for part in (json.dumps(OIL)[:60], json.dumps(OIL)[60:])
    ),
    "an attribute": f'<div data-variants="{html.escape(json.dumps(OIL["variants"]))}"></div>'
    + SIZE_LIST,
    "edges and nodes": script(named({"edges": each_size(graphql_variant)})),
    "a sale price that is not in use": script(named(each_size(with_unused_sale_price))),
    "ids of declared values, and the reduced price under another name": script(
        named(
            each_size(by_value_ids),
            "productItems",
            options=[
                {"title": "Size", "selections": each_size(lambda n, s, _: {"id": n, "value": s})}
            ],
        )
    ),
    "labelled titles": script(
        named(each_size(lambda n, s, p: {"title": f"Size: {s}", "price": {"price": float(p)}}))
    ),
    "a field named after the option": script(
        named(each_size(lambda n, s, p: {"size": s, "bestPrice": cents(p), "weight": n}), "skus")
    ),
    "ids that a list sends": select("Size", {101: "500 ml - £18.00", 102: "1 l - Sold out"})
    + script({"combinations": {n: {"price": p} for n, p in [(101, "18.00"), (102, "30.00")]}}),
    "ids under each value, with prices": matrix(
        lambda _: {},
        optionPrices=dict(each_size(lambda n, _, p: (n, {"finalPrice": {"amount": float(p)}}))),
    ),
    "ids under each value, with prices before and after tax": matrix(
        lambda _: {},
        optionPrices=dict(
            each_size(
                lambda n, _, p: (
                    n,
                    {"basePrice": {"amount": float(p) * 0.6}, "finalPrice": {"amount": float(p)}},
                )
            )
        ),
    ),
    "ids under each value, with surcharges": matrix(
        lambda price: {"price": str(Decimal(price) - 18)}, basePrice="18"
    ),
    "surcharges before tax": SIZE_LIST
    + "<script>var productBasePriceTaxExcl = 15;</script>"
    + script(
        {
            101: {"attributes_values": {"1": "500 ml"}, "price": 0},
            102: {"attributes_values": {"1": "1 l"}, "price": 10},
        },
        "var combinations = ",
    ),
    "a group in markup": json_ld(
        named(
            each_size(lambda n, s, p: {"@type": "Product", "size": s, "offers": offer(p)}),
            "hasVariant",
            **{"@type": "ProductGroup"},
        )
    ),
    "members of a group": json_ld(
        each_size(
            lambda n, s, p: {
                "@type": "Product",
                "name": f"Fern Oil - {s}",
                "isVariantOf": {"@id": "#oil"},
                "offers": offer(p),
            }
        )
    ),
    "named offers": json_ld(
        named(each_size(lambda n, s, p: offer(p, name=s)), "offers", **{"@type": "Product"})
    ),
    "offers in microdata": '<div itemscope itemtype="https://schema.org/Product">'
    + '<meta itemprop="name" content="Fern Oil">'
    + "".join(
        f'<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        f'<meta itemprop="name" content="{size}"><meta itemprop="price" content="{price}"></div>'
        for size, price in SIZES.items()
    )
    + "</div>",
    "codes that the controls have words for": select("Quantity", SLUGS, "attribute_pa_quantity")
    + f"<div data-product_variations='{json.dumps(VARIATIONS)}'></div>",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_every_size_at_its_price(shape):
    assert prices(product_page(SHAPES[shape])) == SIZES


def test_a_variant_has_its_own_name_codes_stock_picture_and_url():
    product = shopify_product({"500 ml": 1800, "1 l": 3000}, sold_out=["1 l"])
    product["variants"][1] |= {
        "compare_at_price": 3500,
        "sku": "OIL-L",
        "barcode": "4006381333931",
        "featured_image": {"src": "/cdn/shop/large.jpg"},
    }
    page = product_page(script(product), under_title="<p>SKU: OIL-S</p>")

    reading = read(page, f"{URL}?variant=101")
    small, large = reading.variants

    assert (reading.name, reading.price) == ("Fern Oil", 18)
    assert (large.name, large.options) == ("Fern Oil - 1 l", {"Size": "1 l"})
    assert (large.old_price, large.currency, large.availability) == (35, "GBP", "out_of_stock")
    assert (large.sku, large.gtin, small.sku) == ("OIL-L", "4006381333931", None)
    assert large.image == "https://fern.example/cdn/shop/large.jpg"
    assert [small.url, large.url] == [f"{URL}?variant=101", f"{URL}?variant=102"]
    assert small.availability is Availability.IN_STOCK


def test_a_variation_has_the_url_that_chooses_it():
    page = product_page(SHAPES["codes that the controls have words for"])
    assert read(page).variants[1].url == f"{URL}?attribute_pa_quantity=1-l"


def test_a_colour_option_is_the_colour():
    variants = [{"options": {"Farbe": name}, "price": "18.00"} for name in ("Sage", "Rust")]
    colours = [one.colour for one in read(product_page(script(named(variants)))).variants]
    assert colours == ["Sage", "Rust"]


@pytest.mark.parametrize(
    "data",
    [
        script(shopify_product({"S": 1800, "L": 2500}, "Moss Soap", "moss-soap", 201)),
        script(named([{"title": t, "price": 1800} for t in ("Soap", "Comb")], "relatedProducts")),
        script(named([{"title": t, "price": 1800, "options": []} for t in "AB"], "products")),
        json_ld(
            named(
                [offer("18.00", name="Moss Ltd"), offer("19.00", name="Elm Ltd")],
                "offers",
                **{"@type": "Product"},
            )
        ),
    ],
)
def test_other_products_and_sellers_are_no_variants(data):
    assert prices(product_page(data)) == {}


def test_an_upsell_in_the_form_does_not_pass_for_the_one_variant():
    own = shopify_product({"750 ml": 1800})
    upsell = shopify_product({"S": 1800, "L": 2500}, "Moss Soap", "moss-soap", 201)
    fields = '<input type="hidden" name="id" value="101"><input type="hidden" value="201">'

    reading = read(product_page(fields + script(upsell) + script(own)))

    assert (reading.variants, reading.variant_id, reading.size) == ([], "101", "750 ml")


def test_a_subscription_is_no_variant():
    product = shopify_product({"500 ml": 1800, "1 l": 3000, "1 l Subscription": 2500})
    assert prices(product_page(script(product))) == SIZES


def test_prices_before_tax_are_not_taken_and_the_shown_one_is_of_an_unknown_size():
    net = shopify_product({"500 ml": 1500, "1 l": 2500})
    reading = read(product_page(script(net), price="£18.00 inc VAT <small>£15.00 ex VAT</small>"))
    assert (reading.variants, reading.price, reading.price_is_from) == ([], 18, True)


def test_markup_can_be_ignored():
    assert read(product_page(SHAPES["a group in markup"]), use_markup=False).variants == []


def test_a_page_that_a_script_draws_is_read_from_its_data():
    data = named({"edges": each_size(graphql_variant)}, handle="fern-oil")
    reading = read(f"<html><title>Fern</title><div id=app></div>{script(data)}</html>")
    assert (reading.kind, reading.price, reading.price_is_from) == (PageKind.PRODUCT, 18, True)
    assert [one.name for one in reading.variants] == ["Fern Oil - 500 ml", "Fern Oil - 1 l"]


def test_a_page_past_the_limit_says_so():
    product = shopify_product({f"{n} cm": 1800 + n for n in range(MAX_VARIANTS + 50)})
    reading = read(product_page(script(product)))
    assert len(reading.variants) == MAX_VARIANTS
    assert limit_notice(reading) == "The page has 300 variants. Only the first 250 were read."


def test_variants_with_pages_of_their_own_are_stored_from_those():
    urls = {"500 ml": URL, "1 l": f"{URL}-large"}
    variants = each_size(lambda n, s, p: {"size": s, "price": p, "url": urls[s]})
    reading = read(product_page(script(named(variants))))
    assert len(reading.variants) == 2
    assert [one.name for one in page_variants(reading)] == ["Fern Oil - 500 ml"]


def test_mangled_data_never_raises_or_gives_a_variant_without_a_price():
    dice = random.Random(7)
    junk = [
        "null",
        "[]",
        "{}",
        "true",
        "-1",
        "1e999",
        '"http://["',
        '[[{"a":1}]]',
        '"\\ud800"',
        "0",
    ]
    for shape in SHAPES.values():
        values = [at + 2 for at in range(len(shape)) if shape.startswith(": ", at)]
        for at in dice.sample(values, min(len(values), 12)):
            mangled = f'{shape[:at]}{dice.choice(junk)}, "x": {shape[at:]}'
            for variant in read(product_page(mangled)).variants:
                assert variant.price > 0 and all(variant.options.values())


def test_a_variant_that_the_salable_ids_leave_out_is_sold_out():
    html = matrix(
        lambda price: {"price": str(Decimal(price) - 18)},
        basePrice="18",
        salable={"144": {"161": ["101"]}},
    )

    assert [each.availability for each in read(product_page(html)).variants] == [
        "in_stock",
        "out_of_stock",
    ]
