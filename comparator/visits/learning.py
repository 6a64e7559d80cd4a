"""Learning a template's wrapper from its saved pages and the admin's lessons."""

import logging

from django.utils import timezone

from comparator.core.models import Blob
from comparator.visits.models import Address, Lesson, SamplePage, Template
from extraction.page import Page
from extraction.reading import read_page
from extraction.values import Reading
from extraction.wrappers import lessons
from extraction.wrappers.grouping import content_fingerprint
from extraction.wrappers.learning import Sample, learn_best
from extraction.wrappers.lists import ListWrapper, learn_list
from extraction.wrappers.product import ProductWrapper

KEPT_PRODUCT_PAGES = 12
KEPT_LIST_PAGES = 3

_SHOWN_RECORDS = 5
_LEARNED_FIELDS = [
    "wrapper", "learner", "expression", "agreement", "sample_values", "scores", "learned_at",
]  # fmt: skip

logger = logging.getLogger(__name__)


def save_sample(
    template: Template, page: Page, address: Address | None = None, is_waiting: bool = False
) -> None:
    """Keep the page, in place of an older copy of it or of the template's oldest sample."""
    template.samples.filter(url=page.url).delete()
    blob = Blob.store(page.html.encode(errors="replace"))
    template.samples.create(url=page.url, blob=blob, address=address, is_waiting=is_waiting)
    kept = KEPT_PRODUCT_PAGES if template.kind == Template.Kind.PRODUCT else KEPT_LIST_PAGES
    if surplus := [sample.pk for sample in template.samples.all()[kept:] if not sample.is_waiting]:
        SamplePage.objects.filter(pk__in=surplus).delete()


def load_samples(template: Template) -> dict[SamplePage, Sample]:
    """The saved pages, oldest first, each with its own reading and its listing's word."""
    samples = {}
    for saved in template.samples.select_related("blob", "address").order_by("pk"):
        page, row = saved.page(), saved.address
        listed = Reading(name=row.listed_name, price=row.listed_price) if row else Reading()
        samples[saved] = Sample(page, read_page(page), listed if listed.name else None)
    return samples


def learn_product_template(template: Template, samples: list[Sample]) -> ProductWrapper | None:
    """None means that the template's pages are read alone."""
    # A redesign makes a new template, so the lessons of all the shop's templates take part.
    taught = Lesson.objects.filter(template__shop=template.shop_id).exclude(field=Lesson.RECORD)
    distinct = {content_fingerprint(sample.page): sample for sample in samples}
    try:
        learned = learn_best(
            list(distinct.values()),
            [lessons.Lesson.from_json(lesson.data) for lesson in taught.order_by("pk")],
        )
    except Exception:
        logger.exception("Could not learn the template of %s", template)
        learned = None
    if learned is None:
        _store(template, None)
        return None
    _store(template, learned.wrapper, learned.agreement, learned.sample_values, learned.scores)
    return learned.wrapper


def learn_list_template(template: Template, pages: list[Page]) -> ListWrapper | None:
    """None, with the template left as it was, if the pages show no list."""
    lesson = template.lessons.filter(field=Lesson.RECORD).first()
    is_listing = template.kind == Template.Kind.LISTING
    wrapper = learn_list(
        pages, "offers" if is_listing else "reviews", lesson=lesson.data if lesson else None
    )
    if wrapper is None:
        return None
    records = wrapper.offers(pages[0]) if is_listing else wrapper.reviews(pages[0])
    names = ("name", "price", "url") if is_listing else ("text", "rating", "date")
    values = [
        {name: str(value)[:200] for name in names if (value := getattr(record, name)) is not None}
        for record in records[:_SHOWN_RECORDS]
    ]
    _store(template, wrapper, wrapper.agreement, values)
    return wrapper


def _store(
    template: Template,
    wrapper: ProductWrapper | ListWrapper | None,
    agreement: float | None = None,
    values: list[dict[str, str]] | None = None,
    scores: dict[str, float] | None = None,
) -> None:
    template.wrapper = wrapper.to_json() if wrapper else None
    template.learner = wrapper.method if wrapper else ""
    template.expression = wrapper.describe() if wrapper else ""
    template.agreement, template.sample_values = agreement, values or []
    template.scores, template.learned_at = scores or {}, timezone.now()
    template.save(update_fields=_LEARNED_FIELDS)
