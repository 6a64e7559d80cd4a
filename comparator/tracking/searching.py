"""Looking for defined products through a shop's own search."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from w3lib.encoding import html_to_unicode

from comparator.catalogue.models import Offer, Product, ProductQuery
from comparator.catalogue.settling import settle
from comparator.shops.models import Shop
from comparator.tracking.entrances import find_search
from comparator.tracking.models import ShopSearch
from comparator.tracking.results import Results
from comparator.visits.holding import ShopBusy, hold_shop
from comparator.visits.lookup import Lookup, PageProblem
from crawling.browser import BrowserMissing
from crawling.failures import Cause, FetchError
from extraction.identifiers import read_gtin
from extraction.titles.words import fold, model_codes

Outcome = ShopSearch.Outcome

MAX_SPELLINGS = 3
PRODUCTS_PER_BATCH = 5
LEASE_WAIT_SECONDS = 90
SEARCH_AGAIN_AFTER = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)
CLAIM_LASTS = timedelta(minutes=10)


def searchable_shops() -> QuerySet[Shop]:
    return Shop.objects.exclude(url="").filter(followed_pages_only=False)


def search_shop(shop: Shop, products: Sequence[Product], typed: str = "") -> list[ShopSearch]:
    """Search for each product, store the hits, and note what came of it, a failure too."""
    searches: list[ShopSearch] = []
    try:
        for product, outcome, note in _search(shop, products, typed):
            searches.append(_note(shop, product, outcome, note))
    except (FetchError, PageProblem, ShopBusy, BrowserMissing) as error:
        is_forbidden = isinstance(error, FetchError) and error.cause == Cause.ROBOTS
        outcome = Outcome.FORBIDDEN if is_forbidden else Outcome.FAILED
        searches += [_note(shop, p, outcome, str(error)) for p in products[len(searches) :]]
    return searches


def search_next_shop() -> bool:
    """Claim a few due products of one shop, and search for them. False if nothing is due."""
    now = timezone.now()
    not_due = ShopSearch.objects.filter(due_at__gt=now)
    defined = Product.objects.filter(
        pk__in=ProductQuery.objects.values("product"), merged_into=None
    )

    def due_in(shop: Shop | OuterRef) -> QuerySet[Product]:
        return defined.exclude(Exists(not_due.filter(product=OuterRef("pk"), shop=shop)))

    busy = not_due.filter(outcome=Outcome.SEARCHING).values("shop")
    free = searchable_shops().filter(is_active=True).exclude(pk__in=busy)
    shop = free.filter(Exists(due_in(OuterRef(OuterRef("pk"))))).order_by("?").first()
    if shop is None:
        return False
    if claimed := [p for p in due_in(shop).order_by("-pk")[:PRODUCTS_PER_BATCH] if _claim(shop, p)]:
        search_shop(shop, claimed)
    return True


def _claim(shop: Shop, product: Product) -> bool:
    search, _ = ShopSearch.objects.get_or_create(shop=shop, product=product)
    now = timezone.now()
    due = ShopSearch.objects.filter(pk=search.pk, due_at__lte=now)
    return bool(due.update(outcome=Outcome.SEARCHING, note="", due_at=now + CLAIM_LASTS))


def _search(
    shop: Shop, products: Sequence[Product], typed: str
) -> Iterator[tuple[Product, Outcome, str]]:
    with hold_shop(shop, wait=LEASE_WAIT_SECONDS) as held:
        # Forms carry tokens that expire, so the start page is read afresh each time.
        reply = held.fetch(held.start_url)
        held.follow_move(reply.url)
        search = find_search(held.client, Lookup(held).read(reply).page)
        if search is None:
            note = "Found no search that can be used. Crawling the shop finds its products too."
            yield from ((product, Outcome.NO_FORM, note) for product in products)
            return
        encoding, _ = html_to_unicode(reply.content_type, reply.body)
        results = Results(held)
        for product in products:
            hits: set[Offer] = set()
            for query in _spellings(product, typed):
                hits.update(results.collect(query, *search.request(query, encoding)))
                settle()
                if matches := _matches(product, hits):
                    break
            note = f"Offers in the results: {len(hits)}. Of this product: {matches}."
            yield product, Outcome.FOUND if matches else Outcome.NOT_FOUND, note


def _spellings(product: Product, typed: str) -> list[str]:
    """As typed first. Then the model code alone, since many shops want every word to match."""
    stored = product.queries.order_by("pk").values_list("text", flat=True)
    # A GTIN is stored with fourteen digits, and printed with fewer.
    defined = [typed, *((text.isdecimal() and read_gtin(text)) or text for text in stored)]
    codes = [code for text in defined if " " in text for code in model_codes(fold(text))[:1]]
    spellings: dict[str, str] = {}
    for text in filter(None, defined + codes):
        spellings.setdefault(text.lower(), text)
    return list(spellings.values())[:MAX_SPELLINGS] or [product.name]


def _matches(product: Product, hits: set[Offer]) -> int:
    final = Product.objects.get(pk=product.pk).final
    return final.offers.filter(pk__in=[offer.pk for offer in hits]).count()


def _note(shop: Shop, product: Product, outcome: Outcome, note: str) -> ShopSearch:
    now = timezone.now()
    due_at = now + (RETRY_AFTER if outcome == Outcome.FAILED else SEARCH_AGAIN_AFTER)
    fields = {"outcome": outcome, "note": note, "searched_at": now, "due_at": due_at}
    return ShopSearch.objects.update_or_create(shop=shop, product=product, defaults=fields)[0]
