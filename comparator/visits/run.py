from dataclasses import dataclass

from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.models import Visit
from comparator.visits.templates import Templates


@dataclass(frozen=True, slots=True)
class Run:
    """What the steps of one batch work with."""

    held: HeldShop
    visit: Visit
    frontier: Frontier
    templates: Templates

    @property
    def follows_links(self) -> bool:
        return self.visit.kind == Visit.Kind.CRAWL and not self.held.shop.followed_pages_only
