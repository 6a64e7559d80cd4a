"""What a shopper recently viewed and searched for."""

from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Self

from django.http import HttpRequest, HttpResponse

from comparator.zone.cookies import read_cookie, write_cookie

COOKIE = "history"
KEPT_FOR = timedelta(days=30)
CHOICE_KEPT_FOR = timedelta(days=400)  # the longest that browsers allow
MAX_VIEWS = 12
MAX_SEARCHES = 6
MAX_SEARCH_LENGTH = 60


@dataclass
class History:
    viewed: list[int] = field(default_factory=list)  # newest first, like the searches
    searches: list[str] = field(default_factory=list)
    is_off: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(**read_cookie(request, COOKIE))

    def save(self, response: HttpResponse) -> None:
        write_cookie(response, COOKIE, asdict(self), CHOICE_KEPT_FOR if self.is_off else KEPT_FOR)


def remember_view(request: HttpRequest, response: HttpResponse, product_id: int) -> None:
    history = History.of(request)
    if response.status_code == 200 and not history.is_off:
        history.viewed = list(dict.fromkeys([product_id, *history.viewed]))[:MAX_VIEWS]
        history.save(response)


def remember_search(request: HttpRequest, response: HttpResponse, query: str) -> None:
    history, query = History.of(request), " ".join(query.lower().split())
    is_worth_keeping = 0 < len(query) <= MAX_SEARCH_LENGTH and query.isprintable()
    if response.status_code == 200 and is_worth_keeping and not history.is_off:
        history.searches = list(dict.fromkeys([query, *history.searches]))[:MAX_SEARCHES]
        history.save(response)
