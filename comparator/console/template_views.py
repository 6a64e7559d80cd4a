"""What was learned of a template, and teaching it by clicking."""

from csp.decorators import csp
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from comparator.console.pages import page
from comparator.console.saved_pages import harmless_markup, numbered_element
from comparator.visits import teaching
from comparator.visits.models import Lesson, SamplePage, Template
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lessons import TEACHABLE

SAVED_PAGE_POLICY = {
    "default-src": ["'none'"],
    "style-src": ["'self'"],
    "form-action": ["'none'"],
    "frame-ancestors": ["'self'"],
    # Its own origin lets the page around it see clicks. Scripts stay forbidden.
    "sandbox": ["allow-same-origin"],
}


def template(request: HttpRequest, pk: int) -> HttpResponse:
    learned = get_object_or_404(Template, pk=pk)
    fields = list(dict.fromkeys(name for sample in learned.sample_values for name in sample))
    rows = [[sample.get(name, "") for name in fields] for sample in learned.sample_values]
    return page(request, "template", str(learned), template=learned, fields=fields, rows=rows)


def teach(request: HttpRequest, pk: int) -> HttpResponse:
    sample = get_object_or_404(SamplePage, pk=pk)
    if request.method == "POST":
        try:
            lesson = _teach(sample, request.POST.get("node", ""), request.POST.get("field", ""))
        except WrapperError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"Learned {lesson}. Offers follow at the next visit.")
            return redirect("admin:console_template", sample.template_id)
    is_product = sample.template.kind == Template.Kind.PRODUCT
    fields = [(name, name.replace("_", " ")) for name in TEACHABLE] if is_product else []
    return page(request, "teach", f"Teach: {sample.template}", sample=sample, fields=fields)


@csp(SAVED_PAGE_POLICY)  # type: ignore[arg-type]  # its hints allow no view arguments
@xframe_options_sameorigin
def saved_page(request: HttpRequest, pk: int) -> HttpResponse:
    markup = harmless_markup(get_object_or_404(SamplePage, pk=pk).page())
    return render(request, "admin/console/saved_page.html", {"markup": markup})


@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    lesson = get_object_or_404(Lesson, pk=pk)
    teaching.forget_lesson(lesson)
    return redirect("admin:console_template", lesson.template_id)


@require_POST
def relearn(request: HttpRequest, pk: int) -> HttpResponse:
    if teaching.relearn(get_object_or_404(Template, pk=pk)):
        messages.success(request, "Learned again from the saved pages.")
    else:
        messages.warning(request, "The saved pages gave no wrapper, so each page is read alone.")
    return redirect("admin:console_template", pk)


def _teach(sample: SamplePage, number: str, field: str) -> Lesson:
    saved = sample.page()
    element = numbered_element(saved, number)
    if element is None:
        raise WrapperError("Click something in the page first.")
    return teaching.teach_lesson(sample, saved, element, field)
