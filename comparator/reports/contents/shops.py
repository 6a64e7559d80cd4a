"""The site evaluator."""

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from comparator.catalogue.models import Offer
from comparator.reports.selection import Selection
from comparator.reports.table import CHART_BARS, Chart, Column, Overview, Row, Table, link
from comparator.shops.models import Shop
from comparator.visits.models import ShopState, Visit

SAMPLE_KEYWORDS = 8
COLUMNS = [
    Column("shop", _("Shop")),
    Column("url"),
    Column("links", _("Links")),
    Column("meta_tags", _("Meta tags")),
    Column("keywords", _("Keywords")),
    Column("sample_keywords", _("Sample keywords")),
    Column("visited_at", _("Last visit")),
    Column("status", _("Outcome")),
    Column("pages", _("Pages")),
    Column("offers", _("Offers")),
]


def evaluator(selection: Selection) -> Table:
    states = ShopState.objects.select_related("shop").order_by("shop__name", "pk")
    states = states.defer("robots_text", "aliases", "patterns")
    if shop := selection.cleaned_data["shop"]:
        states = states.filter(shop=shop)
    elif selection.is_narrowed:
        selling = Offer.objects.current().filter(product__in=selection.products().values("pk"))
        states = states.filter(shop__in=selling.values("shop"))
    ended = Visit.objects.filter(selection.period("finished_at"), finished_at__isnull=False)
    latest = ended.filter(shop=OuterRef("pk")).exclude(kind=Visit.Kind.CHECK).values("pk")[:1]
    last_visits = Visit.objects.filter(pk__in=Shop.objects.values(visit=Subquery(latest)))
    visits = {visit.shop_id: visit for visit in last_visits}
    rows = (_row(state, visits.get(state.shop_id)) for state in states)
    return Table(COLUMNS, rows, states.count, lambda: _overview(states))


def _row(state: ShopState, visit: Visit | None) -> Row:
    shop = state.shop
    about_site: Row = {
        "shop": link(shop.name, shop.url),
        "url": link(shop.url, shop.url),
        "links": state.home_link_count,
        "meta_tags": len(state.home_meta_tags),
        "keywords": len(state.home_keywords),
        "sample_keywords": ", ".join(state.home_keywords[:SAMPLE_KEYWORDS]),
    }
    if visit is None:
        return about_site
    return {
        **about_site,
        "visited_at": visit.finished_at,
        "status": pgettext("visit", visit.status),
        "pages": visit.pages_read,
        "offers": visit.offers_found,
    }


def _overview(states: QuerySet[ShopState]) -> Overview:
    linked = states.exclude(home_link_count=None).order_by(F("home_link_count").desc())
    bars = linked.values_list("shop__name", "home_link_count")[:CHART_BARS]
    return Overview(
        [str(_("Links, meta tags and keywords are those of each shop’s start page."))],
        Chart(str(_("Links")), [(name, links or 0) for name, links in bars]),
    )
