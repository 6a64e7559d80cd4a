"""What goes into a `ShopReader` with a page, and what comes out."""

from dataclasses import dataclass, field
from decimal import Decimal

from extraction.page import Link, Page
from extraction.values import PageKind, Reading, Review


@dataclass(frozen=True, slots=True)
class Expected:
    """What the caller knows about a page before it is read."""

    listed: Reading | None = None  # what a listing said of this product
    is_known_offer: bool = False
    kind: PageKind | None = None  # LISTING, REVIEWS or HOME, if the link to it says so
    url_pattern: str = ""  # shared by URLs that tend to lead to one kind of page
    stored_reviews: int | None = None  # the review count at which the caller last stored them
    may_wait: bool = True  # the caller can save the page until its template is learned

    @property
    def price(self) -> Decimal | None:
        return self.listed.price if self.listed else None

    @property
    def is_product(self) -> bool:
        return self.is_known_offer or bool(self.listed and self.listed.name)


@dataclass(frozen=True, slots=True)
class SavedPage:
    page: Page
    expected: Expected = field(default_factory=Expected)


@dataclass(frozen=True, slots=True)
class PageResult:
    page: Page
    reading: Reading  # of the page as a whole, with the variant that it shows
    records: list[Reading] = field(default_factory=list)  # of a listing
    reviews: list[Review] = field(default_factory=list)
    review_urls: list[str] = field(default_factory=list)  # where more of its reviews are
    template: str | None = None  # the key of the page's template
    sample_of: tuple[str, ...] = ()  # the keys of the templates that want this page saved
    should_wait: bool = False  # save the page; `ShopReader.learn` gives its final result
    drops_samples: bool = False  # the template was redesigned, so its saved pages are outdated

    @property
    def kind(self) -> PageKind:
        return self.reading.kind

    @property
    def offers(self) -> list[Reading]:
        """One for each variant of a product page."""
        if self.kind is not PageKind.PRODUCT:
            return []
        return self.reading.variants or [self.reading]

    @property
    def links(self) -> list[Link]:
        return self.page.links
