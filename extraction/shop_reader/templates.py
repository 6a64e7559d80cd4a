"""A `ShopReader`'s state: one value for each group of pages that share their structure."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Self, TypeVar

from extraction.shop_reader.trust import Trust
from extraction.values import PageKind
from extraction.wrappers.grouping import Fingerprint
from extraction.wrappers.interface import Json, WrapperError
from extraction.wrappers.lessons import Lesson
from extraction.wrappers.lists import ListWrapper
from extraction.wrappers.product import ProductWrapper
from extraction.wrappers.slots import Slot

RECORD = "record"  # the field of a lesson on a listing or a review list
_KEPT_PRODUCT_PAGES = 12
_KEPT_OTHER_PAGES = 3


class TemplateKind(StrEnum):
    PRODUCT = "product"
    LISTING = "listing"
    REVIEWS = "reviews"
    OTHER = "other"  # not recognised, until an admin teaches that they are products


@dataclass(eq=False, slots=True)
class Template:
    kind: TemplateKind
    fingerprint: Fingerprint
    key: str = ""  # unique in its shop
    pages: int = 0  # read so far, over all visits
    wrapper: ProductWrapper | ListWrapper | None = None  # None: each page is read alone
    trust: Trust = field(default_factory=Trust)
    agreement: float | None = None
    scores: dict[str, float] = field(default_factory=dict)  # by learner, on unseen samples
    sample_values: list[dict[str, str]] = field(default_factory=list)
    lessons: dict[str, Lesson] = field(default_factory=dict)  # by field
    record_lesson: str | None = None
    learned_at: datetime | None = None  # the last try, whatever came of it
    last_seen_at: datetime | None = None

    def __post_init__(self) -> None:
        self.key = self.key or f"{self.kind}-{zlib.crc32(str(self.fingerprint).encode()):08x}"

    @property
    def product_wrapper(self) -> ProductWrapper | None:
        return self.wrapper if isinstance(self.wrapper, ProductWrapper) else None

    @property
    def list_wrapper(self) -> ListWrapper | None:
        return self.wrapper if isinstance(self.wrapper, ListWrapper) else None

    @property
    def kept_samples(self) -> int:
        """How many of its newest pages are worth keeping, to learn from and to teach on."""
        is_list = self.kind in (TemplateKind.LISTING, TemplateKind.REVIEWS)
        return _KEPT_OTHER_PAGES if is_list else _KEPT_PRODUCT_PAGES

    @property
    def mistaken_kinds(self) -> set[PageKind]:
        """What its pages are taken for when read alone, although a lesson shows a product."""
        return {lesson.page_kind for lesson in self.lessons.values()} - {PageKind.PRODUCT}

    @property
    def slots(self) -> list[Slot]:
        return list(self.product_wrapper.slots) if self.product_wrapper else []

    @property
    def learners(self) -> dict[str, str]:
        """The learner that gives each field, or "lesson"."""
        return self.product_wrapper.learners if self.product_wrapper else {}

    def to_json(self) -> Json:
        lessons: Json = {name: lesson.to_json() for name, lesson in self.lessons.items()}
        return {
            "key": self.key,
            "kind": str(self.kind),
            "fingerprint": self.fingerprint,
            "pages": self.pages,
            "learner": self.wrapper.method if self.wrapper else "",
            "wrapper": self.wrapper.to_json() if self.wrapper else None,
            "expression": self.wrapper.describe() if self.wrapper else "",
            "trust": self.trust.to_json(),
            "agreement": self.agreement,
            "scores": self.scores,
            "sample_values": self.sample_values,
            "lessons": lessons | ({RECORD: self.record_lesson} if self.record_lesson else {}),
            "learned_at": self.learned_at.isoformat() if self.learned_at else None,
            "last_seen_at": self.last_seen_at.isoformat() if self.last_seen_at else None,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """Only `kind` and `fingerprint` are required. A damaged wrapper is learned again."""
        kind = TemplateKind(data["kind"])
        lessons = dict(data.get("lessons") or {})
        record_lesson = lessons.pop(RECORD, None)
        wrapper: ProductWrapper | ListWrapper | None
        if kind is TemplateKind.PRODUCT:
            wrapper = _opened(ProductWrapper.from_json, data.get("wrapper"))
        else:
            wrapper = _opened(ListWrapper.from_json, data.get("wrapper"))
        return cls(
            kind=kind,
            fingerprint=data["fingerprint"],
            key=data.get("key") or "",
            pages=data.get("pages") or 0,
            wrapper=wrapper,
            trust=Trust.from_json(data["trust"]) if data.get("trust") else Trust(),
            agreement=data.get("agreement"),
            scores=data.get("scores") or {},
            sample_values=data.get("sample_values") or [],
            lessons={
                name: lesson
                for name, saved in lessons.items()
                if (lesson := _opened(Lesson.from_json, saved))
            },
            record_lesson=record_lesson,
            learned_at=_time(data.get("learned_at")),
            last_seen_at=_time(data.get("last_seen_at")),
        )


_Opened = TypeVar("_Opened")


def _opened(from_json: Callable[[object], _Opened], data: object) -> _Opened | None:
    try:
        return from_json(data) if data else None
    except WrapperError:
        return None


def _time(value: Any) -> datetime | None:
    return datetime.fromisoformat(value) if isinstance(value, str) else value
