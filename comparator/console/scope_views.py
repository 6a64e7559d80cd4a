"""Choosing which of a shop's categories the site takes."""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.rescoping import note_scope_change
from comparator.console.pages import page
from comparator.shops.models import Shop
from comparator.visits.models import ListedProduct

MOST_SHOWN = 300  # three fields each, and Django takes 1,000 in a form
_CHOICES = {"take": True, "leave": False}


class _Row(NamedTuple):
    path: str
    offers: int
    choice: str  # empty for none


def scope(request: HttpRequest, pk: int) -> HttpResponse:
    shop = get_object_or_404(Shop, pk=pk)
    counts = _offers_by_category(shop)
    if request.method == "POST":
        _save(shop, request.POST, set(counts))
        messages.success(
            request,
            "Saved. What you leave out goes within a minute; what you take comes with the next"
            " crawl or import.",
        )
        return redirect(request.get_full_path())
    sought = request.GET.get("q", "").strip()
    found = [path for path in counts if sought.casefold() in path.casefold()]
    found.sort(key=lambda path: (path not in shop.category_choices, path.count(PATH_SEPARATOR)))
    shown = sorted(found[:MOST_SHOWN], key=lambda path: path.casefold().split(PATH_SEPARATOR))
    words = {is_taken: word for word, is_taken in _CHOICES.items()}
    chosen = {path: words[is_taken] for path, is_taken in shop.category_choices.items()}
    rows = [_Row(path, counts[path], chosen.get(path, "")) for path in shown]
    more = len(found) - len(shown)
    return page(request, "scope", "What to take", shop=shop, rows=rows, sought=sought, more=more)


def _offers_by_category(shop: Shop) -> Counter[str]:
    """Every category that the shop is known to have, with the current offers in or below it."""
    filed = shop.offers.values_list("category_path").annotate(n=Count("pk", Q(retired_at=None)))
    listed = ListedProduct.objects.filter(page__shop=shop).values_list("category", flat=True)
    others = [*map(PATH_SEPARATOR.join, listed.distinct()), *shop.category_choices]
    counts: Counter[str] = Counter()
    for path, offers in [*filed, *((path, 0) for path in others)]:
        steps = path.split(PATH_SEPARATOR) if path else []
        for above in accumulate(steps, lambda top, step: top + PATH_SEPARATOR + step):
            counts[above] += offers
    return counts


@transaction.atomic
def _save(shop: Shop, posted: QueryDict, known: set[str]) -> None:
    """Only what the admin changed in this form is stored, so another tab's choices stay."""
    stored = Shop.objects.filter(pk=shop.pk)
    shop = stored.select_for_update(no_key=True).get()
    choices, takes_others = shop.category_choices, shop.takes_other_categories
    for path, shown, choice in zip(*map(posted.getlist, ("path", "shown", "choice")), strict=False):
        if choice != shown:
            choices.pop(path, None)
            if path in known and choice in _CHOICES:
                choices[path] = _CHOICES[choice]
    if posted.get("others") != posted.get("others_shown"):
        takes_others = posted.get("others") != "leave"
    note_scope_change(stored, category_choices=choices, takes_other_categories=takes_others)
