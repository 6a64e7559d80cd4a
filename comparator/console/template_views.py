"""What was learned of a template, and teaching it by clicking a value or naming a slot."""

from collections.abc import Callable

from csp.decorators import csp
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from comparator.console.pages import page
from comparator.console.saved_pages import harmless_markup, numbered_element
from comparator.visits.models import Lesson, SamplePage, Template
from comparator.visits.teaching import Draft, Teacher
from comparator.visits.templates import Templates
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
_CODES = ("sku", "gtin", "mpn")
_FIELDS = {name: name.upper() if name in _CODES else name.replace("_", " ") for name in TEACHABLE}
_RECORD = {Lesson.RECORD: "record of a list"}


def template(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Template, pk=pk)
    learned = Templates(row.shop, row.last_seen_at).reader.template(row.key)
    shown = {*learned.learners, *(name for sample in row.sample_values for name in sample)}
    # A list wrapper finds all its fields itself. A product's URL and currency have no rule.
    learners = learned.learners or dict.fromkeys(shown, row.learner)
    fields = [
        (
            _FIELDS.get(name, name.replace("_", " ")),
            learners[name],
            [sample.get(name, "") for sample in row.sample_values],
        )
        for name in dict.fromkeys([*_FIELDS, *sorted(shown)])
        if name in learners
    ]
    slots = [slot for slot in learned.slots if not slot.field]
    return page(
        request, "template", str(row), template=row, fields=fields, slots=slots, choices=_FIELDS
    )


def teach(request: HttpRequest, pk: int) -> HttpResponse:
    sample = SamplePage.objects.filter(pk=pk).first()
    if sample is None:
        messages.warning(request, "A newer page has replaced that saved one. Open another.")
        return redirect("admin:shops_shop_changelist")

    def draft(teacher: Teacher, field: str) -> Draft:
        saved = teacher.page_of(sample)
        if (element := numbered_element(saved, request.POST.get("node", ""))) is None:
            raise WrapperError("Click something in the page first.")
        return teacher.draft(saved, element, field)

    if request.method == "POST" and (response := _preview_or_save(request, sample.template, draft)):
        return response
    choices = {
        Template.Kind.PRODUCT: _FIELDS,
        Template.Kind.OTHER: _FIELDS | _RECORD,
        Template.Kind.LISTING: _RECORD | _FIELDS,
        Template.Kind.REVIEWS: _RECORD,
    }[Template.Kind(sample.template.kind)]
    usual = "price" if next(iter(choices)) != Lesson.RECORD else Lesson.RECORD
    chosen = request.POST.get("field", usual)
    title = f"Teach: {sample.template}"
    return page(request, "teach", title, sample=sample, choices=choices, chosen=chosen)


@require_POST
def name_slot(request: HttpRequest, pk: int) -> HttpResponse:
    def draft(teacher: Teacher, field: str) -> Draft:
        return teacher.draft_from_slot(request.POST.get("slot", ""), field)

    response = _preview_or_save(request, get_object_or_404(Template, pk=pk), draft)
    return response or redirect("admin:console_template", pk)


@csp(SAVED_PAGE_POLICY)  # type: ignore[arg-type]  # its hints allow no view arguments
@xframe_options_sameorigin
def saved_page(request: HttpRequest, pk: int) -> HttpResponse:
    markup = harmless_markup(get_object_or_404(SamplePage, pk=pk).page())
    return render(request, "admin/console/saved_page.html", {"markup": markup})


@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    lesson = Lesson.objects.filter(pk=pk).first()
    if lesson is None:
        messages.info(request, "That lesson has already been forgotten or replaced.")
        return redirect("admin:shops_shop_changelist")
    Teacher(lesson.template).forget(lesson.field)
    messages.success(request, "Forgot the lesson. The shop's pages will be read again without it.")
    return redirect("admin:console_template", lesson.template_id)


@require_POST
def relearn(request: HttpRequest, pk: int) -> HttpResponse:
    if Teacher(get_object_or_404(Template, pk=pk)).relearn():
        messages.success(request, "Learned again from the saved pages.")
    else:
        messages.warning(request, "The saved pages gave no wrapper, so each page is read alone.")
    return redirect("admin:console_template", pk)


def _preview_or_save(
    request: HttpRequest, row: Template, make_draft: Callable[[Teacher, str], Draft]
) -> HttpResponse | None:
    """Save a lesson only as it was previewed. None, with a message, if it cannot be used."""
    teacher, field = Teacher(row), request.POST.get("field", "")
    try:
        draft = make_draft(teacher, field)
    except WrapperError as error:
        messages.error(request, str(error))
        return None
    label = (_FIELDS | _RECORD)[field]
    if request.POST.get("previewed") == draft.fingerprint:
        teacher.save(draft)
        messages.success(request, f"Learned the {label}. The shop's pages will be read again.")
        return redirect("admin:console_template", row.pk)
    asked = {name: request.POST.get(name, "") for name in ("node", "slot", "field")}
    found = sum(value is not None for value in draft.values.values())
    context = {"template": row, "draft": draft, "label": label, "asked": asked, "found": found}
    return page(request, "preview", "Check the lesson", **context)
