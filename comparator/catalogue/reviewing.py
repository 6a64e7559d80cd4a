"""The admin's answers to the review queue, and what the matcher learns from them."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from comparator.catalogue.curating import keep_apart, merge_products
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Edit, MatchAnswer, Offer, PendingOffer, UnsurePair
from comparator.catalogue.products.index import record_of
from comparator.catalogue.products.learning import admins_verdicts
from comparator.catalogue.products.merging import are_kept_apart, survivor
from comparator.matching import differing_words
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.sizes import hide_other_sizes


def answer_pairs(answers: Mapping[tuple[int, int], bool], user: User | None = None) -> list[Edit]:
    """Say of pairs of offers whether each is one product. Those decided meanwhile are skipped."""
    before, edits = admins_verdicts(), []
    # "Different" comes first, so that it holds against a "same" that contradicts it.
    for offer_ids, is_same in sorted(answers.items(), key=lambda answer: answer[1]):
        with restructuring():
            offers = list(Offer.objects.filter(pk__in=offer_ids).select_related("product"))
            products = {offer.product for offer in offers if offer.product}
            if len(products) < 2 or are_kept_apart(*products):
                continue
            if is_same and _would_merge_sizes(*offers):
                UnsurePair.objects.filter(first__in=offers, second__in=offers).delete()
            else:
                edits.append(answer_pair(*offers, is_same=is_same, user=user))
    _ask_matcher_again({word for word, _ in admins_verdicts().items() - before.items()})
    return edits


def answer_pair(first: Offer, second: Offer, *, is_same: bool, user: User | None = None) -> Edit:
    if first.product is None or second.product is None:
        raise ValidationError("These offers are still being matched.")
    products = [first.product, second.product]
    with restructuring():
        if is_same:
            edit = merge_products(survivor(products), products, user)
        else:
            edit = keep_apart(first.product, second.product, user)
        words = differing_words(record_of(first), record_of(second))
        MatchAnswer.objects.create(edit=edit, words=words, is_same=is_same)
        return edit


def _would_merge_sizes(first: Offer, second: Offer) -> bool:
    """Whether an earlier answer has given one of them a size that the pair does not show."""
    ours, theirs = (
        map(_profile_of, Offer.objects.current().filter(product=offer.product_id))
        for offer in (first, second)
    )
    return hide_other_sizes(_profile_of(first), _profile_of(second), ours, theirs)


def _profile_of(offer: Offer) -> Profile:
    return read_profile(record_of(offer))


def _ask_matcher_again(words: set[str]) -> None:
    """Queue the open pairs that differ in a word on which there is now a verdict."""
    pairs = UnsurePair.objects.open().values_list("first", "second", "words") if words else ()
    offer_ids = {pk for *both, own in pairs if not words.isdisjoint(own) for pk in both}
    PendingOffer.objects.bulk_create(
        PendingOffer(offer_id=pk, needs_matching=True) for pk in sorted(offer_ids)
    )
