from comparator.visits.models.addresses import Address
from comparator.visits.models.templates import Lesson, SamplePage, Template
from comparator.visits.models.visits import ShopState, Visit, WatchedProduct

__all__ = ["Address", "Lesson", "SamplePage", "ShopState", "Template", "Visit", "WatchedProduct"]
