import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from comparator.catalogue.models import Offer, ProblemReport, Product
from comparator.zone.templatetags.display import money

_NUMBER = re.compile(r"[0-9]{1,15}")


def whole_numbers(texts: Iterable[str]) -> list[int]:
    """Those that are ids or counts which a database can hold."""
    return [int(text) for text in texts if _NUMBER.fullmatch(text)]


class _OfferField(forms.ModelChoiceField):
    def label_from_instance(self, offer: Any) -> str:
        price = "" if offer.price is None else f" ({money(offer.price, offer.currency)})"
        return f"{offer.shop.name}: {offer.name}{price}"


class ProblemForm(forms.ModelForm):
    offer = _OfferField(Offer.objects.none(), label=_("Which offer?"), widget=forms.RadioSelect)
    kind = forms.ChoiceField(
        label=_("What is wrong?"),
        widget=forms.RadioSelect,
        choices=[
            (ProblemReport.Kind.PRICE, _("The shop shows another price")),
            (ProblemReport.Kind.MATCH, _("It is not the same product")),
        ],
    )

    class Meta:
        model = ProblemReport
        fields = ["offer", "kind", "message"]
        labels = {"message": _("Details (optional)")}
        widgets = {"message": forms.Textarea({"rows": 3})}

    def __init__(self, product: Product, posted: QueryDict | None) -> None:
        super().__init__(posted, label_suffix="")
        offers = Offer.objects.current().filter(product=product).select_related("shop")
        self.fields["offer"].queryset = offers.order_by("shop__name", "pk")  # type: ignore[attr-defined]
