"""The queue of unsure pairs, and the list of decisions that can be undone."""

import re
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import ngettext

from comparator.catalogue.admin.base import CappedPaginator, RecordAdmin, user_of
from comparator.catalogue.counts import MOST_COUNTED
from comparator.catalogue.curating import undo
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Edit, Offer, UnsurePair
from comparator.catalogue.products.learning import admins_verdicts
from comparator.catalogue.reviewing import answer_pair, answer_pairs
from extraction.titles.words import fold, pieces

PAIRS_PER_PAGE = 25
WORDS_OFFERED = 10
LAST_ANSWERS = "last_review_answers"  # the session's key for their edits
_PAIR_FIELD = re.compile(r"pair-(\d{1,18})-(\d{1,18})")


@admin.register(UnsurePair)
class ReviewAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        pairs = UnsurePair.objects.open()
        return [
            self.button("same", pairs, partial(_answer_one, True), "change_product"),
            self.button("different", pairs, partial(_answer_one, False), "change_product"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "POST":
            if not request.user.has_perm("catalogue.change_product"):
                raise PermissionDenied
            (_undo_answers if "undo" in request.POST else _save_answers)(request)
            return redirect(request.get_full_path())
        queue = UnsurePair.objects.open().order_by("-harm", "-probability", "pk")
        sole_words = {
            pk: words[0] for pk, words in queue.values_list("pk", "words")[:MOST_COUNTED]
            if len(words) == 1
        }  # fmt: skip
        if word := request.GET.get("word", ""):
            queue = queue.filter(pk__in=[pk for pk in sole_words if sole_words[pk] == word])
        queue = queue.select_related("first__shop", "second__shop")
        page = CappedPaginator(queue, PAIRS_PER_PAGE).get_page(request.GET.get("page"))
        commonest = Counter(sole_words.values()).most_common(WORDS_OFFERED)
        verdicts = sorted(admins_verdicts().items())
        return self.page(
            request,
            "review",
            "Review queue",
            page=page,
            rows=[(pair, [_side(pair.first, pair), _side(pair.second, pair)]) for pair in page],
            word=word,
            common_words=[(each, count) for each, count in commonest if count > 1],
            harmless=[each for each, is_harmless in verdicts if is_harmless],
            telling=[each for each, is_harmless in verdicts if not is_harmless],
            last_answers=len(_last_answers(request)),
        )


@admin.register(Edit)
class EditAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.button("undo", Edit.objects.all(), _undo, "change_product"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        edits = Edit.objects.select_related("user").defer("before").order_by("-pk")
        page = CappedPaginator(edits, self.list_per_page).get_page(request.GET.get("page"))
        return self.page(request, "edits", "Product edits", page=page)


def _side(offer: Offer, pair: UnsurePair) -> dict[str, Any]:
    differing = set(pair.words)
    return {
        "offer": offer,
        "price": Price.of(offer),
        "words": [
            (word, not differing.isdisjoint(pieces(fold(word).replace("'", ""))))
            for word in offer.sized_name.split()
        ],
    }


def _save_answers(request: HttpRequest) -> None:
    """Fields name their offers, so that they still hold after the queue has been rebuilt."""
    answers = {
        (int(found[1]), int(found[2])): answer == "same"
        for name in request.POST
        if (found := _PAIR_FIELD.fullmatch(name))
        and (answer := request.POST[name]) in ("same", "different")
    }
    if edits := answer_pairs(answers, user_of(request)):
        request.session[LAST_ANSWERS] = [edit.pk for edit in edits]
        saved = ngettext("Saved %d answer.", "Saved %d answers.", len(edits))
        messages.success(request, saved % len(edits))
    if skipped := len(answers) - len(edits):
        messages.info(request, f"Left out {skipped} that other answers had already decided.")
    if not answers:
        messages.info(request, "No pair was answered.")


def _last_answers(request: HttpRequest) -> list[Edit]:
    standing = Edit.objects.filter(pk__in=request.session.get(LAST_ANSWERS, ()), undone_at=None)
    return list(standing.order_by("-pk"))


def _undo_answers(request: HttpRequest) -> None:
    for edit in _last_answers(request):
        with suppress(ValidationError):
            undo(edit)
    if left := len(_last_answers(request)):
        messages.error(request, f"{left} could not be undone, because of later changes.")
    else:
        messages.success(request, "The last answers are undone.")


def _answer_one(is_same: bool, request: HttpRequest, pair: UnsurePair) -> str:
    return f"{answer_pair(pair.first, pair.second, is_same=is_same, user=user_of(request))}."


def _undo(request: HttpRequest, edit: Edit) -> str:
    undo(edit)
    return f"Undone: {edit}."
