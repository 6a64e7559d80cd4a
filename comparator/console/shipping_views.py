"""Taking the shipping rule that a shop's offers state as the rule for the whole shop."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from comparator.catalogue.ranking import with_tax
from comparator.catalogue.shipping import propose_rule
from comparator.shops.models import Shop


@require_POST
def use_proposed_rule(request: HttpRequest, pk: int) -> HttpResponse:
    shop = get_object_or_404(Shop, pk=pk)
    proposal = propose_rule(shop)
    if proposal and proposal.fingerprint == request.POST.get("shown"):
        shop.shipping_flat, shop.free_shipping_from = (
            None if amount is None else with_tax(amount, proposal.currency, shop)
            for amount in (proposal.rule.rate, proposal.rule.free_from)
        )
        shop.save(update_fields=["shipping_flat", "free_shipping_from"])
        messages.success(request, "That is now the shop's shipping rule.")
    else:
        messages.error(request, "The shop's shipping has changed meanwhile. Nothing was done.")
    return redirect("admin:console_shop", pk)
