"""Each kind of page that misleads price trackers, in several wordings and languages."""

from decimal import Decimal

import pytest

from tests.extraction.reading.shop_pages import (
    NAME,
    URL,
    json_ld,
    offer,
    product,
    product_html,
    read,
    read_product,
    teasers,
)

# Kind: (language, the text between the heading and the buy button, the right price).
SHOWN = {
    "number format": [
        ("sv", "<p>1 495:-</p>", "1495"),
        ("de", "<p>2.449,90 €</p>", "2449.90"),
        ("de", "<p>€ 1.049,–</p>", "1049"),
        ("de-CH", "<p>CHF 1’249.50</p>", "1249.50"),
        ("fr", "<p>1\u202f049,95\xa0€</p>", "1049.95"),
        ("pl", "<p>Cena: 12 499,00 zł</p>", "12499"),
        ("pt-BR", "<p>R$ 3.199,90</p>", "3199.90"),
        ("es-CL", "<p>$34.990</p>", "34990"),
        ("nl", '<p class="prijs">1.149,-</p>', "1149"),
        ("en-IN", "<p>₹1,24,999</p>", "124999"),
        ("en-KW", "<p>KD 12.750</p>", "12.750"),
        ("ja", "<p>12,800円（税込）</p>", "12800"),
    ],
    "raised cents": [
        ("en", "<p>£<b>1,063</b><sup>49</sup></p>", "1063.49"),
        ("fr", "<p>1 219€<sup>95</sup></p>", "1219.95"),
        ("fr", "<p><span>64</span> <span>€</span><span>90</span></p>", "64.90"),
        ("fr", "<p><span>64</span><sup>€90</sup></p>", "64.90"),
        ("de", "<p><span>89,</span><sup>99</sup> €</p>", "89.99"),
        ("pl", "<div><div>249</div><div>99</div><div>zł</div></div>", "249.99"),
        ("pl", "<p><b>249</b><sup>99 zł</sup></p>", "249.99"),
        ("nl", '<p class="price">34<sup>95</sup></p>', "34.95"),
        ("en", "<p><i>$</i> <b>8</b> <small>05</small> each</p>", "8.05"),
        ("it", "<p>€ 15<span>,50</span></p>", "15.50"),
    ],
    "former price": [
        ("en", "<p><i>$90.00</i> <i>$63.00</i> 30% off</p>", "63"),
        ("es", "<p>Precio con descuento: <b>63,00 €</b> <s>90,00 €</s></p>", "63"),
        ("en", "<p>Was £90.00 Now £63.00</p>", "63"),
        ("en", "<p>RRP: £90</p><p>£63</p><p>Save £27</p>", "63"),
        ("en", "<p>£27 off</p><p>Regular price £90</p><p>Sale price £63</p>", "63"),
        ("en", "<p>£63.00 (was £90.00, a saving of £27.00)</p>", "63"),
        ("de", "<p>statt 90,00 € nur 63,00 €</p><p>Sie sparen 27,00 €</p>", "63"),
        ("de", "<p>90,00 € UVP</p><p>63,00 €</p>", "63"),
        ("fr", "<p>63,00 € au lieu de 90,00 €</p>", "63"),
        ("es", '<p style="text-decoration: line-through">90,00 €</p><p>63,00 €</p>', "63"),
        ("it", "<p><strike>€ 90,00</strike> -€ 27,00 <b>€ 63,00</b></p>", "63"),
        ("nl", "<p>Van € 90,00 voor € 63,00</p>", "63"),
        ("pt", "<p>De R$ 90,00 por R$ 63,00</p>", "63"),
        ("pt", "<p>De: R$ 90,00</p><p>Por: R$ 63,00</p>", "63"),
        ("pl", "<p>63,00 zł</p><p>Najniższa cena z 30 dni przed obniżką: 59,00 zł</p>", "63"),
        (
            "en",
            "<style>.a1{text-decoration:line-through}</style><p class=a1>$90</p><p>$63</p>",
            "63",
        ),
        (
            "en",
            "<style>.b .c{text-decoration:line-through}</style><p class=b><i class=c>$90</i> $63",
            "63",
        ),
    ],
    "instalment": [
        ("en", "<h2>£21.50 a month</h2><p>Or pay £516.00 today</p>", "516"),
        ("en", "<p>4 interest-free payments of $129.00</p><p>$516.00</p>", "516"),
        ("en", "<p>Monthly from</p><p><b>$21.50</b></p><p>Full price $516.00</p>", "516"),
        ("de", "<p><b>21,50 €</b> mtl. bei 24 Raten</p><p>Kaufpreis 516,00 €</p>", "516"),
        ("de", "<div><b>21,50 €</b></div><div>pro Monat</div><div>516,00 €</div>", "516"),
        ("fr", "<p>129,00 € x 4 sans frais</p><p>ou 516,00 €</p>", "516"),
        ("fr", "<p>Payez en 4 fois 129,00 € ou 516,00 € comptant</p>", "516"),
        ("es", "<p>Desde 21,50 €/mes</p><p>516,00 €</p>", "516"),
        ("it", "<p>Paga in 3 rate da 172,00 €</p><p>516,00 €</p>", "516"),
        ("nl", "<p>€ 21,50 p/m</p><p>€ 516,00</p>", "516"),
        ("pt", "<p>12x de R$ 43,00</p><p>R$ 516,00 à vista</p>", "516"),
        ("pl", "<p>Rata od 21,50 zł</p><p>516,00 zł</p>", "516"),
    ],
    "unit price": [
        ("en", "<p>£6.50 / 750ml</p><p>£8.67 / litre</p>", "6.50"),
        ("en", "<p>£4.00</p><table><tr><td>10+<td>£3.60<tr><td>50+<td>£3.20</table>", "4"),
        ("en", "<p>£1.60 per 100ml</p><p>£4.00</p>", "4"),
        ("en", "<p>($0.25/Fl Oz)</p><p>$4.00</p>", "4"),
        ("en", "<p>£0.25 each</p><p>Pack of 16: £4.00</p>", "4"),
        ("de", "<p>1 kg = 16,00 €</p><p>4,00 €</p>", "4"),
        ("de", "<p>Grundpreis: 1,60 € je 100 g</p><p>4,00 €</p>", "4"),
        ("fr", "<p>soit 16,00 € le litre</p><p>4,00 €</p>", "4"),
        ("es", "<p>El kilo le sale a 16,00 €</p><p>4,00 €</p>", "4"),
        ("it", "<p>16,00 € al kg</p><p>4,00 €</p>", "4"),
        ("nl", "<p>Prijs per kilo € 16,00</p><p>€ 4,00</p>", "4"),
        ("pt", "<p>16,00 €/Kg 4,00 €</p>", "4"),
        ("pl", "<p>1,60 zł za 100 g</p><p>4,00 zł</p>", "4"),
        ("de", "<p>39,90 € / m²</p>", "39.90"),
    ],
    "member price": [
        ("de", "<p>8,00 € Preis mit Tarn Plus</p><p>10,00 € ohne Tarn Plus</p>", "10"),
        ("en", "<p>£30.00 with Tarncard</p><p>£38.00</p>", "38"),
        ("en", "<p>Members pay $30.00</p><p>Regular price $38.00</p>", "38"),
        ("en", "<p>$30.00 with code SPRING</p><p>$38.00</p>", "38"),
        (
            "en",
            "<div><h3>Subscribe &amp; save</h3><b>$30</b></div><div>One-time <b>$38</b></div>",
            "38",
        ),
        ("de", "<p>Mitgliederpreis 30,00 €</p><p>Normalpreis 38,00 €</p>", "38"),
        ("de", "<p>30,00 € nur für Clubmitglieder</p><p>38,00 €</p>", "38"),
        ("fr", "<p>Prix adhérent : 30,00 €</p><p>Prix public : 38,00 €</p>", "38"),
        ("es", "<p>30,00 € para socios</p><p>38,00 € no socios</p>", "38"),
        ("it", "<p>30,00 € con la carta fedeltà</p><p>38,00 €</p>", "38"),
        ("nl", "<p>Ledenprijs € 30,00</p><p>Normale prijs € 38,00</p>", "38"),
        ("pt", "<p>30,00 € exclusivo para sócios</p><p>38,00 €</p>", "38"),
        ("pl", "<p>Cena dla klubowiczów 30,00 zł</p><p>Cena regularna 38,00 zł</p>", "38"),
    ],
    "tax": [
        ("en", "<table><tr><th>Excl. VAT<th>Incl. VAT<tr><td>£50.00<td>£60.00</table>", "60"),
        ("en", "<p>£50.00 + VAT (£60.00)</p>", "60"),
        ("en", "<p>Ex VAT: £50.00 Inc VAT: £60.00</p>", "60"),
        ("en", "<h2>£50.00</h2><p>£60.00 including VAT</p>", "60"),
        ("en", "<p>£50.00 excl. VAT</p>", "50"),
        ("de", "<p>50,00 € zzgl. 19% MwSt.</p><p>59,50 € inkl. 19% MwSt.</p>", "59.50"),
        (
            "de",
            "<table><tr><td>Netto<td>50,00 €"
            "<tr><td>MwSt.<td>9,50 €<tr><td>Brutto<td>59,50 €</table>",
            "59.50",
        ),
        ("fr", "<p>50,00 € HT 60,00 € TTC</p>", "60"),
        ("es", "<p>50,00 € (IVA no incluido)</p><p>60,50 € (IVA incluido)</p>", "60.50"),
        ("it", "<p>€ 50,00 + IVA</p><p>€ 61,00</p>", "61"),
        ("nl", "<p>€ 50,00 excl. btw / € 60,50 incl. btw</p>", "60.50"),
        ("pt", "<p>50,00 € s/IVA</p><p>61,50 € c/IVA</p>", "61.50"),
        ("pl", "<p>Cena netto: 50,00 zł</p><p>Cena brutto: 61,50 zł</p>", "61.50"),
    ],
    "shipping and vouchers": [
        ("en", "<p>Add £12.00 more to get free shipping</p><p>£38.00</p>", "38"),
        ("en", "<p>Spend £50 for free delivery</p><p>£18.00</p><p>Postage £3.20</p>", "18"),
        ("en", "<p>$18.00 + $4.50 shipping</p>", "18"),
        ("en", "<p>Free delivery</p><p>£18.00</p>", "18"),
        ("de", "<p>Versandkostenfrei ab 49 €</p><p>18,00 € zzgl. 4,95 € Versand</p>", "18"),
        ("de", "<p>10 € Gutschein für Neukunden</p><p>18,00 €</p>", "18"),
        ("fr", "<p>Livraison offerte dès 60 € d'achat</p><p>18,00 €</p>", "18"),
        ("es", "<p>Gastos de envío: 3,95 €</p><p>18,00 €</p>", "18"),
        ("es", "<p>5 € de descuento en tu primer pedido</p><p>18,00 €</p>", "18"),
        ("it", "<p>Spedizione gratuita per ordini sopra i 59 €</p><p>18,00 €</p>", "18"),
        ("nl", "<p>Gratis verzending vanaf € 20,-</p><p>€ 18,00</p>", "18"),
        ("pt", "<p>Portes grátis em compras acima de 40 €</p><p>18,00 €</p>", "18"),
        ("pl", "<p>Darmowa dostawa od 199 zł</p><p>18,00 zł</p><p>Kurier 12,99 zł</p>", "18"),
    ],
    "used offer": [
        ("en", "<p>Pre-owned from $140.00</p><p>$210.00</p>", "210"),
        (
            "en",
            "<div><h3>Open box</h3><b>$140.00</b></div><div><h3>New</h3><b>$210.00</b></div>",
            "210",
        ),
        ("de", "<p>Gebraucht ab 140,00 €</p><p>Neu: 210,00 €</p>", "210"),
        ("fr", "<p>3 occasions dès 140,00 €</p><p>Neuf 210,00 €</p>", "210"),
        ("es", "<p>140,00 € reacondicionado</p><p>210,00 € nuevo</p>", "210"),
        ("it", "<p>Usato garantito: 140,00 €</p><p>210,00 €</p>", "210"),
        ("nl", "<p>Tweedekans voor € 140,00</p><p>€ 210,00</p>", "210"),
        ("pl", "<p>Używany od 140,00 zł</p><p>210,00 zł</p>", "210"),
    ],
    "selected variant": [
        ("en", "<select><option>S – £20<option selected>M – £24<option>L – £28</select>", "24"),
        (
            "de",
            "<label><input type=radio>1 l 20,00 €</label>"
            "<label><input type=radio checked>2 l 24,00 €</label>",
            "24",
        ),
        (
            "fr",
            "<input type=radio id=a><label for=a>S 20 €</label>"
            "<input type=radio id=b checked><label for=b>M 24 €</label>",
            "24",
        ),
        (
            "en",
            "<button aria-pressed=false>S $20</button><button aria-pressed=true>M $24</button>",
            "24",
        ),
        ("it", "<ul><li class=size>S 20,00 €<li class='size active'>M 24,00 €</ul>", "24"),
    ],
}


@pytest.mark.parametrize(
    ("lang", "box", "price"),
    [
        pytest.param(*case, id=f"{kind} {number} {case[0]}")
        for kind, cases in SHOWN.items()
        for number, case in enumerate(cases)
    ],
)
def test_the_price_is_what_anyone_pays_today_for_one_new_item(lang, box, price):
    assert read_product(box, lang=lang).price == Decimal(price)


@pytest.mark.parametrize(
    ("lang", "box"),
    [
        ("en", "<p>£15.00 - £40.00</p>"),
        ("en", "<p>Starting at $15</p>"),
        ("de", "<p>ab 15,00 €</p>"),
        ("de", "<p>15,00 – 40,00 €</p>"),
        ("fr", "<p>De 15,00 € à 40,00 €</p>"),
        ("es", "<p>Desde 15,00 € hasta 40,00 €</p>"),
        ("nl", "<p>Van € 15,00 tot € 40,00</p>"),
        ("pl", "<p>od 15,00 zł do 40,00 zł</p>"),
        ("en", "<select><option>Choose<option>Large £40<option>Small £15</select>"),
    ],
)
def test_a_range_gives_its_low_end(lang, box):
    reading = read_product(box, lang=lang)

    assert (reading.price, reading.price_is_from, reading.old_price) == (15, True, None)


@pytest.mark.parametrize(
    ("lang", "url", "shown", "footer", "currency"),
    [
        ("en-AU", URL, "$30.00", "", "AUD"),
        ("en-US", "https://shop.co.nz/p/k2", "$30.00", "", "NZD"),
        ("en", "https://shop.example/en-ca/p/k2", "$30.00", "", "CAD"),
        ("fr-CA", URL, "30,00 $", "", "CAD"),
        ("es-MX", URL, "$30.00", "", "MXN"),
        ("es", URL, "$30.00", "Precios en pesos mexicanos", "MXN"),
        ("en", URL, "$30.00", "Prices are in Singapore dollars.", "SGD"),
        ("en", URL, "$30.00", "All prices in AUD", "AUD"),
        ("en-CA", URL, "US$30.00", "", "USD"),
        ("en-CA", URL, "$30.00", "We charge in US dollars.", "USD"),
        ("en", URL, "$30.00", "", "USD"),
        ("da", URL, "30,00 kr.", "", "DKK"),
        ("nb", URL, "kr 30,-", "", "NOK"),
        ("zh-CN", URL, "¥30", "", "CNY"),
    ],
)
def test_a_shared_sign_follows_the_locale_and_the_wording(lang, url, shown, footer, currency):
    reading = read_product(
        f"<p>{shown}</p>", lang=lang, url=url, after=f"<footer>{footer}</footer>"
    )

    assert (reading.price, reading.currency) == (30, currency)


def variants():
    sizes = [("11", "1 l", "20.00"), ("12", "2 l", "24.00"), ("13", "3 l", "28.00")]
    return [
        product(offer(price, url=f"{URL}?size={code}"), f"{NAME} {size}", sku=f"K2-{code}")
        for code, size, price in sizes
    ]


@pytest.mark.parametrize(
    "markup", [{"@type": "ProductGroup", "name": NAME, "hasVariant": variants()}, variants()]
)
def test_the_address_selects_the_variant_in_the_markup(markup):
    reading = read_product("", head=json_ld(markup), url=f"{URL}?size=12")

    assert (reading.price, reading.sku, reading.name) == (24, "K2-12", f"{NAME} 2 l")
    assert not reading.price_is_from


def test_with_no_variant_selected_the_markup_gives_the_low_end_and_no_variants_code():
    group = {"@type": "ProductGroup", "name": NAME, "hasVariant": variants()[::-1]}
    reading = read_product("", head=json_ld(group))

    assert (reading.price, reading.price_is_from, reading.sku) == (20, True, None)


def test_of_several_products_the_one_in_the_heading_counts():
    markup = [
        product(offer("9"), f"{NAME} Lid"),
        product(offer("70")),
        product(offer("5"), "Brush"),
    ]

    assert read_product("", head=json_ld(markup)).price == 70


def test_a_graph_is_followed_past_list_member_and_unit_prices():
    specifications = [
        {"price": 80, "priceType": "https://schema.org/ListPrice"},
        {"price": 55, "validForMemberTier": {"@id": "#gold"}},
        {"price": 7, "referenceQuantity": {"value": 100, "unitCode": "GRM"}},
        {"price": 62.5, "priceCurrency": "PLN"},
    ]
    graph = [
        {"@id": "#o", "@type": "Offer", "priceSpecification": specifications},
        {"@type": ["Thing", "schema:Product"], "name": NAME, "offers": {"@id": "#o"}},
    ]
    reading = read_product("", head=json_ld({"@graph": graph}))

    assert (reading.price, reading.currency, reading.old_price) == (Decimal("62.5"), "PLN", 80)


def test_the_markups_used_offers_are_passed_over():
    offers = [
        offer("90", itemCondition="UsedCondition"),
        offer("150", itemCondition="NewCondition"),
    ]

    assert read_product("", head=json_ld(product(offers))).price == 150


@pytest.mark.parametrize(
    "template",
    [
        "/*<![CDATA[*/ {%s} /*]]>*/",
        "<!-- {%s,}; -->",
        '{"description": "two\nlines, it\\\'s so", %s}',
        '{"@type": "WebSite"}\n{%s}',
        "{ // the product\n %s }",
        '{"description": "a 12" pan", %s}',
    ],
)
def test_broken_json_ld_keeps_its_offer(template):
    block = template % f'"@type": "Product", "name": "{NAME}", "offers": {{"price": "31.40"}}'

    assert read_product("", head=json_ld("") + json_ld("{oops") + json_ld(block)).price == Decimal(
        "31.40"
    )


@pytest.mark.parametrize(
    ("box", "marked", "price"),
    [
        ("<p><del>80,00 €</del> <ins>64,00 €</ins></p>", "80.00", 64),
        ("<p>Antes 80,00 €</p><p>64,00 €</p>", "80.00", 64),
        ("<p>50,00 € HT</p><p>60,00 € TTC</p>", "50.00", 60),
        ("<p>60,00 € TTC</p>", "50.00", 60),
        ("<p>Club price 30,00 €</p><p>38,00 €</p>", "30.00", 38),
    ],
)
def test_markup_that_the_page_explains_loses_without_a_dispute(box, marked, price):
    reading = read_product(box, head=json_ld(product(offer(marked))))

    assert (reading.price, reading.disputed) == (price, False)
    assert Decimal(marked) in [rival.amount for rival in reading.rivals]


def test_markup_that_the_page_contradicts_is_a_dispute():
    reading = read_product('<p class="price">64,00 €</p>', head=json_ld(product(offer("80.00"))))

    assert (reading.price, reading.disputed) == (64, True)
    assert [(rival.amount, rival.evidence.source) for rival in reading.rivals] == [(80, "json-ld")]


@pytest.mark.parametrize(
    ("lang", "wording"),
    [("de", "Preis auf Anfrage"), ("fr", "Prix sur demande"), ("pl", "Zapytaj o cenę")],
)
def test_a_price_on_request_is_no_price(lang, wording):
    box = f"<p>{wording}</p><p>0,00 €</p><p>Versand 49,00 €</p><p>Muster 5,00 €</p>"
    reading = read_product(box, lang=lang, head=json_ld(product(offer(0))), button=False)

    assert (reading.name, reading.price, reading.currency) == (NAME, None, None)


@pytest.mark.parametrize(
    "others",
    [
        teasers("12,00 €", "14,00 €"),
        teasers("12,00 €"),
        "<h2>Das könnte Ihnen auch gefallen</h2><p>Velmora K1</p><p>12,00 €</p>",
        '<p>Nachfolger: <a href="/p/k3">Velmora K3</a> für 12,00 €</p>',
        '<div><a href="/p/k3"><h3>Velmora K3</h3></a><p>12,00 €</p><p>Auf Lager</p></div>',
    ],
)
def test_a_sold_out_page_borrows_no_price(others):
    reading = read_product(f"<p>Leider ausverkauft.</p>{others}", lang="de", button=False)

    assert (reading.name, reading.price, reading.availability) == (NAME, None, "out_of_stock")


@pytest.mark.parametrize(
    ("lang", "wording"),
    [
        ("en", "Back in stock in March"),
        ("en", "We've sold the last one. More on the way."),
        ("de", "Bald wieder auf Lager"),
        ("de", "Dieser Artikel ist zurzeit nicht auf Lager."),
        ("fr", "Ce produit sera de nouveau en stock prochainement"),
        ("es", "Pronto tendremos más en stock"),
        ("it", "Di nuovo disponibile a breve"),
        ("it", "Al momento non è più in magazzino"),
        ("nl", "Tijdelijk uitverkocht"),
        ("pt", "Voltará a estar disponível em abril"),
        ("pl", "Produkt będzie ponownie dostępny w maju"),
    ],
)
def test_sold_out_wording_with_a_disabled_button_keeps_its_price(lang, wording):
    page = product_html(f"<p>25,00 €</p><p>{wording}</p>", lang=lang)
    reading = read(page.replace("<button>", "<button disabled>"))

    assert (reading.price, reading.availability) == (25, "out_of_stock")


@pytest.mark.parametrize(
    "decoy",
    [
        '<p style="display: none">Sold out</p>',
        '<p class="d-none">Ausverkauft</p>',
        '<p aria-hidden="true">Sold out</p>',
        "<style>#gone { visibility: hidden }</style><p id=gone>Épuisé</p>",
        "<style>main .flag { display: none }</style><p class=flag>Agotado</p>",
        "<template><p>Esaurito</p></template><script>label = 'Sold out'</script>",
        "<select><option selected>M<option disabled>L – sold out</select>",
        '<div class="review"><p>Sold out everywhere else!</p></div>',
        '<p class="badge">Sold out</p>',
        "<p>Our last batch sold out in a week.</p>",
        "<p>Gift wrap is not available for this item</p>",
    ],
)
def test_sold_out_in_hidden_or_other_text_does_not_count(decoy):
    assert read_product(f"<p>£25.00</p>{decoy}").availability == "in_stock"


@pytest.mark.parametrize(
    ("encoding", "lang", "name", "shown", "currency"),
    [
        ("iso-8859-2", "pl", "Łóżko Świerk", "99,00 zł", "PLN"),
        ("iso-8859-15", "fr", "Poêle Œillet", "99,00 €", "EUR"),
        ("windows-1251", "ru", "Чайник Заря", "99 руб.", "RUB"),
        ("shift_jis", "ja", "鉄瓶 南部", "99円", "JPY"),
    ],
)
def test_the_declared_encoding_is_honoured(encoding, lang, name, shown, currency):
    page = product_html(f"<p>{shown}</p>", lang=lang).replace(NAME, name).replace("utf-8", encoding)
    reading = read(page.encode(encoding))

    assert (reading.name, reading.price, reading.currency) == (name, 99, currency)
