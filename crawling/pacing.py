"""How soon a shop may be asked again. Times are Unix seconds, so that a pace can be stored."""

from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

LONGEST_PAUSE = 24 * 3600.0
LONGEST_BACKOFF = 30.0
SHORTEST_BACKOFF = 0.25


@dataclass(slots=True)
class Pace:
    delay: float
    next_request_at: float = 0.0
    backoff: float = 0.0

    def note_request(self, now: float, crawl_delay: float = 0.0) -> None:
        allowed_at = now + max(self.delay, crawl_delay, self.backoff)
        self.next_request_at = max(self.next_request_at, allowed_at)

    def note_success(self) -> None:
        # Speed up by halves: one good reply does not prove that the shop has recovered.
        self.backoff = self.backoff / 2 if self.backoff > SHORTEST_BACKOFF else 0.0

    def note_trouble(self, now: float, retry_after: str | None = None) -> None:
        doubled = max(2 * self.backoff, 2 * self.delay, SHORTEST_BACKOFF)
        self.backoff = min(doubled, LONGEST_BACKOFF)
        pause = max(self.backoff, requested_pause(retry_after, now))
        self.next_request_at = max(self.next_request_at, now + pause)


def requested_pause(retry_after: str | None, now: float) -> float:
    """The seconds that a Retry-After header asks for; one bad header cannot park a shop forever."""
    text = (retry_after or "").strip()
    if text.isascii() and text.isdigit():
        return min(float(text), LONGEST_PAUSE)
    try:
        date = parsedate_tz(text)
        return min(max(mktime_tz(date) - now, 0.0), LONGEST_PAUSE) if date else 0.0
    except (ValueError, OverflowError):
        return 0.0
