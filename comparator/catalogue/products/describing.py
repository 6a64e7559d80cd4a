"""A product's name, brand, picture, category, family and attributes, from its offers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter

from comparator.catalogue.categories.tree import ancestor_ids
from comparator.catalogue.loading import OffersByProduct, by_product
from comparator.catalogue.locking import restructuring, with_pauses
from comparator.catalogue.models import AttributeAlias, Category, Offer, Product, ProductAttribute
from comparator.catalogue.products.attributes import merge_attributes
from comparator.catalogue.products.families import regroup_families, size_of
from comparator.catalogue.products.learning import brands_from_titles
from comparator.catalogue.products.naming import clean_name
from comparator.catalogue.summaries import BATCH_SIZE, store_families, store_summaries
from comparator.core.batches import batched
from comparator.core.updates import update_each

PRODUCTS_AT_ONCE = 100  # a transaction that other writers hardly notice
_FIELDS = [
    "name",
    "brand",
    "gtin",
    "model_code",
    "image_url",
    "category_id",
    "placed_by",
    "family",
    "size",
]
_description = attrgetter(*_FIELDS)


def describe_products(product_ids: Iterable[int]) -> None:
    """Also refreshes their summaries. What an admin has set stays."""
    for ids in with_pauses(batched(sorted(set(product_ids)), PRODUCTS_AT_ONCE)):
        with restructuring():
            _describe_batch(ids)


def _describe_batch(ids: list[int]) -> None:
    families = regroup_families(ids)
    relatives = {pk: families[pk] for pk in families.keys() - set(ids)}
    locked = Product.objects.select_for_update(no_key=True).filter(pk__in=[*ids, *relatives])
    products = [product for product in locked.order_by("pk") if product.pk not in relatives]
    offers = _offers_by_product(ids)
    unbranded = [own for own in offers.values() if not any(offer.brand for offer in own)]
    brands = brands_from_titles([offer for own in unbranded for offer in own])
    parents = dict(Category.objects.order_by().values_list("pk", "parent"))
    changed = []
    for product in products:
        before = _description(product)
        product.family = families.get(product.pk, product.family)
        if own := offers.get(product.pk):
            _describe(product, own, brands)
            _categorise(product, own, parents)
        if before != _description(product):
            changed.append(product)
    Product.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=_FIELDS
    )
    _store_attributes(products, offers)
    store_summaries(products, offers)
    update_each(Product, "family", relatives)
    store_families(relatives)


def _offers_by_product(ids: list[int]) -> OffersByProduct:
    current = Offer.objects.current().filter(product__in=ids).order_by("pk")
    lean = current.defer("description", "sources", "rulings")
    return by_product(lean.select_related("shop_category"))


def _describe(product: Product, offers: list[Offer], title_brands: Mapping[int, str]) -> None:
    if not product.is_named:
        product.name = clean_name(offers)
    product.brand = _commonest(title_brands.get(offer.pk, offer.brand) for offer in offers)
    for name, stated in (("gtin", "gtin"), ("model_code", "mpn")):
        if not (product.is_tracked and getattr(product, name)):
            setattr(product, name, _commonest(getattr(offer, stated) for offer in offers))
    product.size = _commonest(map(size_of, offers))
    pictures = [offer.image_url for offer in offers if offer.image_url]
    if product.image_url not in pictures:
        product.image_url = next(iter(pictures), "")


def _commonest(values: Iterable[str]) -> str:
    """Whatever its letter case, and then spelt in mixed case if anyone does."""
    stated = [value for value in values if value]
    votes = Counter(value.casefold() for value in stated)
    return max(
        stated, key=lambda v: (votes[v.casefold()], not v.islower(), not v.isupper()), default=""
    )


def _categorise(product: Product, offers: list[Offer], parents: Mapping[int, int | None]) -> None:
    """A vote for a category also supports those below it, so the most exact one wins."""
    filings = [offer.shop_category for offer in offers if offer.shop_category]
    votes = Counter(filing.category_id for filing in filings if filing.category_id)
    pinned = {filing.category_id for filing in filings if filing.is_pinned}
    is_fixed = product.category_id and product.placed_by == Product.Placement.ADMIN
    if votes and not is_fixed:
        product.placed_by = Product.Placement.SHOPS
        product.category_id = max(
            votes, key=lambda pk: (sum(votes[up] for up in ancestor_ids(pk, parents)), pk in pinned)
        )


def _store_attributes(products: list[Product], offers: OffersByProduct) -> None:
    aliases: dict[int | None, dict[str, str]] = defaultdict(dict)
    for category_id, alias, name in AttributeAlias.objects.values_list("category", "alias", "name"):
        aliases[category_id][alias] = name
    wanted = {
        (product.pk, *line)
        for product in products
        for line in merge_attributes(offers.get(product.pk, []), aliases[product.category_id])
    }
    rows = ProductAttribute.objects.filter(product__in=[product.pk for product in products])
    stored = {(row.product_id, row.name, row.value): row.pk for row in rows}
    for outdated in batched((stored[line] for line in stored.keys() - wanted), BATCH_SIZE):
        ProductAttribute.objects.filter(pk__in=outdated).delete()
    ProductAttribute.objects.bulk_create(
        ProductAttribute(product_id=pk, name=name, value=value)
        for pk, name, value in sorted(wanted - stored.keys())
    )
