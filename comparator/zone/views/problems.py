from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from comparator.catalogue.models import ProblemReport, Product
from comparator.core.throttling import is_over_limit
from comparator.zone.forms import ProblemForm

PERIOD = timedelta(hours=1)
PER_ADDRESS = 5
FROM_EVERYONE = 200


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def report_problem(request: HttpRequest, pk: int) -> HttpResponse:
    product = get_object_or_404(Product.objects.visible(), pk=pk)
    posted = request.POST if request.method == "POST" else None
    if product.merged_into_id and posted is None:
        return redirect("zone:report_problem", product.merged_into_id)
    product = product.final
    form = ProblemForm(product, posted)
    status = 200
    if form.is_valid():
        if _may_report(request):
            form.save()
            messages.success(request, _("Thank you. The site's admin will look at your report."))
            return redirect(product)
        form.add_error(None, _("We have had too many reports. Please try again in an hour."))
        status = 429
    context = {"product": product, "form": form}
    return render(request, "zone/report_problem.html", context, status=status)


def _may_report(request: HttpRequest) -> bool:
    """Each process counts addresses for itself; the overall limit holds across all of them."""
    if is_over_limit(request, "problem-report", PER_ADDRESS, PERIOD):
        return False
    recent = ProblemReport.objects.filter(created_at__gt=timezone.now() - PERIOD)
    return recent.count() < FROM_EVERYONE
