"""Describing saved reports, and telling whether two are the same."""

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparator.reports.models import SavedReport
from comparator.reports.selection import Selection


def filters_in_words(saved: SavedReport) -> list[str]:
    selection = _selection(saved)
    if selection.errors:
        return [_("Something that it is filtered by no longer exists.")]
    words = selection.in_words()
    if count := len(selection.cleaned_data["items"]):
        basket = ngettext("A basket of %(count)d product", "A basket of %(count)d products", count)
        words.append(basket % {"count": count})
    return words or [_("No filters")]


def is_saved_already(wanted: SavedReport) -> bool:
    """However the filters are spelled in the address."""
    alike = wanted.user.saved_reports.filter(
        name=wanted.name, format=wanted.format, every_days=wanted.every_days
    )
    filters = _selection(wanted)
    others = map(_selection, alike)
    return not filters.errors and any(o.cleaned_data == filters.cleaned_data for o in others)


def _selection(saved: SavedReport) -> Selection:
    return Selection(QueryDict(saved.query), saved.user)
