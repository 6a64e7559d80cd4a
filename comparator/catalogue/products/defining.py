"""Products that an admin defines, and the offers that truly are those products."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from stdnum import ean

from comparator.catalogue.cleaning import TEXT_LIMITS, clean_text
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Offer, Product, ProductQuery
from comparator.catalogue.products import index
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.products.merging import absorb, are_kept_apart
from comparator.matching import Record, is_product, keys, rules
from comparator.matching.profiles import Profile, read_profile
from extraction.titles.words import fold, has_digit, words

MOST_CANDIDATES = 300
LEAST_SHARED_KEYS = 0.3
SPECIFIC_WORDS = 3


def define_product(
    query: str = "", *, name: str = "", gtin: str = "", model_code: str = ""
) -> Product:
    """The product with this name, GTIN or model code; `query` may be any of the three.

    A product that the catalogue has already keeps its id. Only `name` fixes the name shown.
    """
    query, name = (clean_text(text, TEXT_LIMITS["name"]) for text in (query, name))
    gtin, model_code = (clean_text(text, TEXT_LIMITS["mpn"]) for text in (gtin, model_code))
    texts = _query_texts(query, name, gtin, model_code)
    index.catch_up_index()
    with restructuring():
        matches = [offer for text in texts for offer in _true_matches(text, _candidates(text))]
        known = ProductQuery.objects.filter(text__in=texts).first()
        product = known.product.final if known else matches[0].product if matches else None
        product = product or Product(name=query or model_code or gtin)
        product.is_tracked = True
        product.gtin = ean.compact(gtin) or product.gtin
        product.model_code = model_code or product.model_code
        if name:
            product.name, product.is_named = name, True
        product.save()
        for text in texts:
            ProductQuery.objects.get_or_create(text=text, defaults={"product": product})
            _attach(product, text, _candidates(text))
        describe_products([product.pk])
    product.refresh_from_db()
    return product


def forget_definition(product: Product) -> None:
    with restructuring():
        family = Product.objects.filter(Q(pk=product.pk) | Q(merged_into=product))
        ProductQuery.objects.filter(product__in=family).delete()
        family.update(is_tracked=False)


def attach_to_defined(offer_ids: Collection[int]) -> None:
    """Merge these offers' products into the defined products that they truly are."""
    queries = list(ProductQuery.objects.order_by("pk")) if offer_ids else []
    if not queries:
        return
    offers = {o.pk: o for o in index.for_matching(Offer.objects.filter(pk__in=offer_ids))}
    holders = defaultdict(list)
    for offer_id, own in index.keys_by_offer(offers.values()).items():
        for key in own:
            holders[key].append(offer_id)
    for query in queries:
        wanted = _query_keys(query.text)
        shared = Counter(pk for key in wanted for pk in holders.get(key, ()))
        enough = 1 if query.text.isdigit() else len(wanted) * LEAST_SHARED_KEYS
        near = (offers[pk] for pk, count in shared.most_common(MOST_CANDIDATES) if count >= enough)
        if found := [offer.pk for offer in _true_matches(query.text, near)]:
            with restructuring():
                product = Product.objects.get(pk=query.product_id).final
                candidates = Offer.objects.filter(pk__in=found) | _candidates(query.text)
                _attach(product, query.text, candidates)


def _query_texts(query: str, name: str, gtin: str, model_code: str) -> list[str]:
    if gtin and not ean.is_valid(gtin):
        raise ValidationError(f"'{gtin}' is not a GTIN: its length or check digit is wrong.")
    # Beside a GTIN or a code, a vague name is only a label.
    is_label = (gtin and not _is_specific(name)) or model_code
    typed = (gtin, model_code, query, "" if is_label else name)
    texts = [_spelling(text) for text in typed if words(fold(text))]
    if not texts:
        raise ValidationError("A product needs a name, a GTIN or a model code.")
    return list(dict.fromkeys(texts))


def _spelling(text: str) -> str:
    return ean.compact(text).zfill(14) if ean.is_valid(text) else text.lower()[:500]


def _is_specific(text: str) -> bool:
    return has_digit(text) or len(words(fold(text))) >= SPECIFIC_WORDS


def _query_keys(text: str) -> set[str]:
    # Titles print a GTIN without its leading zeros.
    spelled = f"{text} {text[1:]} {text[2:]}" if ean.is_valid(text) else text
    return keys(Record(id="", shop="", name=spelled, gtin=text))


def _candidates(text: str) -> QuerySet[Offer]:
    votes = index.nearest(index.load_keys(_query_keys(text)).values(), MOST_CANDIDATES)
    enough = LEAST_SHARED_KEYS * max(votes.values(), default=0)
    return Offer.objects.filter(pk__in=[pk for pk in votes if votes[pk] >= enough])


def _true_matches(text: str, offers: Iterable[Offer]) -> list[Offer]:
    """The plainest title first. None for a vague text, such as a brand, that fits several."""
    found = [o for o in offers if o.product_id and _is_named_by(text, o)]
    if not _is_specific(text) and len({offer.product_id for offer in found}) > 1:
        return []
    return sorted(found, key=lambda o: (o.retired_at is not None, len(o.name.split()), o.pk))


def _is_named_by(text: str, offer: Offer) -> bool:
    with index.surviving_crash(offer):
        return is_product(text, index.record_of(offer))
    return False


def _attach(product: Product, text: str, candidates: Iterable[Offer]) -> None:
    """A query may fit several products, such as two capacities. They are never made one."""
    matches = _true_matches(text, candidates)
    products = Product.objects.in_bulk({o.product_id for o in matches} - {product.pk})
    ours, absorbed = _profiles(product), []
    for offer in matches:
        other = products.pop(offer.product_id, None)
        if other is None or other.offers.filter(is_pinned=True).exists():
            continue
        theirs = _profiles(other)
        conflict = any(rules.conflict(one, another) for one in ours for another in theirs)
        if not conflict and not are_kept_apart(product, other):
            absorb(product, [other])
            ours += theirs
            absorbed.append(other.pk)
    if absorbed:
        describe_products([product.pk, *absorbed])


def _profiles(product: Product) -> list[Profile]:
    return [read_profile(index.record_of(offer)) for offer in product.offers.all()]
