from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparator.analysis.products import MAX_COMPARED
from comparator.analysis.search.facets import find_facets
from comparator.analysis.search.filtering import Sort, find_products, suggest_products
from comparator.analysis.search.forms import UNITS, SearchForm
from comparator.catalogue.models import ProductSummary
from comparator.catalogue.rates import site_currency
from comparator.income.counting import count_empty_search
from comparator.zone.caching import shared_page
from comparator.zone.history import remember_search
from comparator.zone.templatetags.display import money, number, product_page, specified, translated

PER_PAGE = 24
MAX_RESULTS = 1000
RATING_CHOICES = (4.5, 4.0, 3.0)

_FOUND_NOTHING = "Found-Nothing"  # a header, so that the cached page keeps it
_NO_PRICE = gettext_lazy("This order leaves out products without a current price.")
_UNSORTABLE = {
    Sort.PRICE: _NO_PRICE,
    Sort.PRICE_DESCENDING: _NO_PRICE,
    Sort.UNIT_PRICE: gettext_lazy("This order leaves out products not priced by the same unit."),
    Sort.SAVING: gettext_lazy("This order leaves out products without a saving between shops."),
    Sort.DROP: gettext_lazy("This order leaves out products whose price has not dropped."),
    Sort.RATING: gettext_lazy("This order leaves out products without a rating."),
}


def search(request: HttpRequest) -> HttpResponse:
    response = _results(request)
    remember_search(request, response, request.GET.get("q", ""))
    if response.has_header(_FOUND_NOTHING) and "page" not in request.GET:
        count_empty_search(request, request.GET.get("q", ""))
    return response


@shared_page
def suggestions(request: HttpRequest) -> HttpResponse:
    found = suggest_products(request.GET.get("q", ""))
    return JsonResponse({"suggestions": [_suggestion(summary) for summary in found]})


@shared_page
def _results(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    wanted = form.product_filter()
    found = find_products(wanted, nearest=True)
    count = found.count(at_most=MAX_RESULTS + 1)
    positions = Paginator(range(min(count, MAX_RESULTS)), PER_PAGE)
    page = positions.get_page(request.GET.get("page"))
    summaries = found.page(page.start_index() - 1, page.end_index()) if count else []
    if found.is_identified and count == len(summaries) == 1:
        return redirect(product_page(summaries[0]))
    currency, facets, hidden = site_currency(), find_facets(found), found.hidden()
    context = {
        "form": form,
        "chosen": form.cleaned_data,
        "query": wanted.query,
        "corrected_query": found.corrected_query,
        "searched": found.corrected_query or wanted.query,
        "dropped": found.query.dropped,
        "hidden": hidden,
        "unsortable": _UNSORTABLE.get(Sort(wanted.sort)) if hidden.by_sort != 0 else None,
        "summaries": summaries,
        "page": page,
        "is_capped": count > MAX_RESULTS,
        "facets": facets,
        "attributes": _attribute_choices(facets.attributes, dict(wanted.attributes)),
        "chips": _chips(request.GET, form.cleaned_data, currency),
        "currency": currency,
        "sorts": Sort.choices,
        "units": UNITS.items(),
        "ratings": RATING_CHOICES,
        "most_compared": MAX_COMPARED,
    }
    response = render(request, "zone/search.html", context, status=400 if form.errors else 200)
    if wanted.query and (found.query.dropped or not (count or any(n != 0 for n in hidden))):
        response[_FOUND_NOTHING] = "true"
    return response


def _suggestion(summary: ProductSummary) -> dict[str, str]:
    price = "" if summary.price is None else money(summary.total, summary.currency)
    wording = _("from %(price)s") if summary.includes_shipping else _("from %(price)s + shipping")
    return {
        "name": summary.name,
        "url": product_page(summary),
        "price": price and wording % {"price": price},
    }


def _attribute_choices(
    offered: dict[str, list[str]], chosen: dict[str, str]
) -> list[tuple[str, list[str], str | None]]:
    choices = offered | {name: [value] for name, value in chosen.items()}
    return [(name, values, chosen.get(name)) for name, values in choices.items()]


def _chips(parameters: QueryDict, chosen: dict[str, Any], currency: str) -> list[tuple[str, str]]:
    """Each filter in force, as its label and the query string that does without it."""
    labels = {
        "category": str,
        "brand": str,
        "shop": str,
        "min_price": lambda price: _("From %(price)s") % {"price": money(price, currency)},
        "max_price": lambda price: _("Up to %(price)s") % {"price": money(price, currency)},
        "unit": lambda unit: str(UNITS[unit]),
        "max_unit_price": lambda price: (
            _("Unit price up to %(price)s") % {"price": money(price, currency)}
        ),
        "in_stock": lambda _yes: _("In stock"),
        "min_rating": lambda stars: _("%(stars)s stars and up") % {"stars": number(stars, 1)},
    }
    chips = [
        (label(chosen[name]), _without(parameters, name, parameters[name]))
        for name, label in labels.items()
        if chosen.get(name)
    ]
    return chips + [
        (
            f"{translated(name, 'specification')}: {specified(value, name)}",
            _without(parameters, "attribute", f"{name}={value}"),
        )
        for name, value in chosen.get("attribute", ())
    ]


def _without(parameters: QueryDict, name: str, value: object) -> str:
    rest = parameters.copy()
    rest.setlist(name, [other for other in parameters.getlist(name) if other != value])
    rest.pop("page", None)
    return rest.urlencode()
