"""An admin's lessons. Each takes effect at once, and on the offers at the shop's next visit."""

from django.db import transaction
from lxml.html import HtmlElement

from comparator.visits.due import offer_pages
from comparator.visits.learning import learn_list_template, learn_product_template, load_samples
from comparator.visits.models import Lesson, SamplePage, Template
from extraction.page import Page
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learning import MIN_SAMPLES
from extraction.wrappers.lessons import teach
from extraction.wrappers.lists import lesson_at


@transaction.atomic
def teach_lesson(sample: SamplePage, page: Page, element: HtmlElement, field: str) -> Lesson:
    """Raises WrapperError, and changes nothing, if no wrapper can be learned with the lesson."""
    template = sample.template
    is_product = template.kind == Template.Kind.PRODUCT
    if is_product:
        data: object = teach(page, element, field).to_json()
    else:
        data, field = lesson_at(element), Lesson.RECORD
    text = page.flow.text_of(element, 200)
    lesson, _ = Lesson.objects.update_or_create(
        template=template, field=field, defaults={"text": text, "data": data}
    )
    if not relearn(template):
        raise WrapperError(
            f"No wrapper could be learned. That takes {MIN_SAMPLES} saved pages that agree."
            if is_product
            else "That element is not part of a list. Pick one of the list's records."
        )
    return lesson


def forget_lesson(lesson: Lesson) -> None:
    lesson.delete()
    relearn(lesson.template)


def relearn(template: Template) -> bool:
    """Learn again from the saved pages. Returns whether that gave a wrapper."""
    if template.kind == Template.Kind.PRODUCT:
        # Its pages are due again, and must be read in full although they have not changed.
        offer_pages(template.shop).update(etag="", last_modified="", read_at=None)
        return learn_product_template(template, list(load_samples(template).values())) is not None
    pages = [sample.page() for sample in template.samples.all()]
    return bool(pages) and learn_list_template(template, pages) is not None
