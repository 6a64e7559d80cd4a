from comparator.shops.models import ShopPage as Address  # its earlier name
from comparator.visits.models.pages import Alias, ListedProduct, QueueEntry
from comparator.visits.models.templates import Lesson, SamplePage, Template
from comparator.visits.models.visits import PageRequest, ShopState, Visit, WatchedProduct

__all__ = [
    "Address", "Alias", "Lesson", "ListedProduct", "PageRequest", "QueueEntry", "SamplePage",
    "ShopState", "Template", "Visit", "WatchedProduct",
]  # fmt: skip
