from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from comparator.catalogue.models import Offer
from comparator.income.counting import count_click
from comparator.income.links import destination


@require_safe
@never_cache
def out(request: HttpRequest, pk: int) -> HttpResponse:
    """Count a click and redirect to the offer. Nothing in the request can change where to."""
    # A shopper with an old tab still gets to a retired offer, unless an admin took it away.
    offers = Offer.objects.filter(is_retired_by_admin=False).exclude(product__is_hidden=True)
    offer = get_object_or_404(offers.select_related("shop"), pk=pk)
    if not (target := destination(offer)):
        raise Http404
    count_click(request, offer, target.is_paid)
    return HttpResponseRedirect(target.url, headers={"X-Robots-Tag": "noindex"})
