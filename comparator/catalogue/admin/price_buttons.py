"""What the buttons for a price or an offer do. Each returns the message that the admin sees."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from comparator.catalogue import corrections
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, PriceObservation
from comparator.shops.models import Shop, ShopPage

Status = PriceObservation.Status


def present_price(offer: Offer) -> PriceObservation | None:
    """The observation that a correction is about: the held one, or else the latest."""
    history = offer.observations.order_by("observed_at", "pk")
    accepted = history.filter(status__in=[Status.ACCEPTED, Status.DOUBTED], price=offer.price)
    return history.filter(status=Status.HELD).last() or accepted.last()


def confirm(request: HttpRequest, row: PriceObservation) -> str:
    corrections.confirm_price(_as_shown(request, row))
    return f"Confirmed {Price.of(row)} for “{row.offer}”."


def correct(request: HttpRequest, row: PriceObservation) -> str:
    unreadable = "Type the right price as a number, such as 19.99."
    field = forms.DecimalField(error_messages={"required": unreadable, "invalid": unreadable})
    amount = field.clean(request.POST.get("amount"))
    currency = request.POST.get("currency", "").strip().upper()
    corrections.correct_price(_as_shown(request, row), amount, currency)
    return f"Corrected the price of “{row.offer}”."


def strike(request: HttpRequest, row: PriceObservation) -> str:
    corrections.strike_price(_as_shown(request, row))
    return (
        f"Struck {Price.of(row)}. It counts in no low, chart or alert."
        " You can undo this on the offer's page."
    )


def restore(request: HttpRequest, row: PriceObservation) -> str:
    corrections.restore_price(row)
    return f"{Price.of(row)} is no longer struck."


def read_again(request: HttpRequest, offer: Offer) -> str:
    if offer.page_id is None:
        raise ValidationError("This offer has no page that we read. Import its feed again.")
    ShopPage.objects.filter(pk=offer.page_id).read_again()
    return f"The page of “{offer}” will be read again shortly."


def retire(request: HttpRequest, offer: Offer) -> str:
    corrections.retire_offer(offer)
    return f"“{offer}” is off the site until you put it back, on its own page."


def reinstate(request: HttpRequest, offer: Offer) -> str:
    corrections.reinstate_offer(offer)
    return f"“{offer}” is back on the site."


def answer_jump(request: HttpRequest, shop: Shop) -> str:
    newest_id = forms.IntegerField(min_value=0, max_value=2**62).clean(request.POST.get("newest"))
    is_right = "right" in request.POST
    count = corrections.answer_shop_jump(shop, newest_id, is_right)
    verb = "Accepting" if is_right else "Ignoring"
    return f"{verb} {count:,} new price{pluralize(count)} of {shop}."


def _as_shown(request: HttpRequest, row: PriceObservation) -> PriceObservation:
    """The row, unless its status has changed since the admin's page showed it."""
    if request.POST.get("status", Status.HELD) != row.status:
        raise ValidationError(corrections.DEALT_WITH)
    return row
