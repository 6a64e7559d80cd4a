"""A visit's queue of pages, which lives in the database."""

from collections.abc import Iterable

from django.db.models import QuerySet

from comparator.core.batches import batched
from comparator.shops.models import ShopPage
from comparator.visits.faults import CRASHED
from comparator.visits.holding import HeldShop
from comparator.visits.known import update_page
from comparator.visits.models import QueueEntry, Visit
from crawling.addresses import is_file
from crawling.links import Lead, Role

FRUITLESS = "its pattern gives nothing new"
TOO_DEEP = "past the depth limit"
QUEUE_FACTOR = 10

_MAX_REMEMBERED = 10_000
_BATCH_SIZE = 500
_PLACE_FIELDS = [
    "visit", "state", "note", "role", "depth", "attempts", "pattern", "source_pattern",
    "reviews_of",
]  # fmt: skip
State = QueueEntry.State


class Frontier:
    def __init__(self, held: HeldShop, visit: Visit) -> None:
        self._held = held
        self._visit = visit
        # Menus repeat on every page. Remembering what was offered spares a query for each link.
        self._offered: dict[str, tuple[int, int]] = {}

    def next(self) -> QueueEntry | None:
        """Retries come last; otherwise the most promising role, breadth-first."""
        queued = self._visit.queue.filter(state=State.QUEUED).select_related("page__listed")
        return queued.order_by("attempts", "role", "depth", "page_id").first()

    def recount(self) -> None:
        self._visit.pages_queued = self._visit.queue.filter(state=State.QUEUED).count()

    def add(
        self, leads: Iterable[Lead], source_pattern: str = "", reviews_of: int | None = None
    ) -> int:
        """Queue the leads that the rules allow. Returns how many were new to this visit."""
        added = 0
        for batch in batched(filter(None, map(self._admit, leads)), _BATCH_SIZE):
            pages = ShopPage.objects.at(self._held.shop, (lead.url for lead in batch))
            by_page = {pages[lead.url]: lead for lead in batch}
            entries = {e.pk: e for e in QueueEntry.objects.filter(page__in=by_page)}
            placed = []
            for page, lead in by_page.items():
                if not self._held.client.scope.same_site(page.url):  # the shop's address changed
                    update_page(page, url=lead.url)
                entry = entries.get(page.pk) or QueueEntry(page_id=page.pk)
                is_new = entry.visit_id != self._visit.pk or entry.role == Role.KNOWN
                if self._place(entry, lead, source_pattern):
                    entry.reviews_of_id = entry.reviews_of_id or reviews_of
                    added += is_new
                    placed.append(entry)
            QueueEntry.objects.bulk_create(
                placed, update_conflicts=True, unique_fields=["page"], update_fields=_PLACE_FIELDS
            )
        return added

    def add_known(self, pages: QuerySet[ShopPage], role: Role) -> None:
        """Queue stored pages that this visit does not have yet. They keep their last depth."""
        never_queued = pages.filter(entry=None).values_list("pk", flat=True)
        QueueEntry.objects.bulk_create(QueueEntry(page_id=pk) for pk in never_queued)
        entries = QueueEntry.objects.filter(page__in=pages).exclude(visit=self._visit)
        self._visit.pages_queued += entries.update(
            visit=self._visit, state=State.QUEUED, note="", role=role, attempts=0
        )

    def retry_later(self, entry: QueueEntry) -> None:
        QueueEntry.objects.filter(pk=entry.pk).update(attempts=entry.attempts + 1)

    def close(self, entry: QueueEntry, state: State = State.DONE, note: str = "") -> None:
        note = note.replace("\0", "")[:500]
        QueueEntry.objects.filter(pk=entry.pk).update(state=state, note=note)
        self._visit.pages_queued = max(self._visit.pages_queued - 1, 0)

    def skip(self, entry: QueueEntry, reason: str) -> None:
        self.close(entry, State.SKIPPED, reason)
        self._visit.count_skip(reason)

    def fail(self, entry: QueueEntry, reason: str, note: str) -> None:
        self.close(entry, State.FAILED, note)
        self._visit.count_skip(reason)

    def set_aside(self, entry: QueueEntry, note: str) -> None:
        """What the page had queued was rolled back with it, so that is forgotten too."""
        self._offered.clear()
        self.close(entry, State.SET_ASIDE, note)
        self._visit.count_skip(CRASHED)

    def note_fruit(self, pattern: str) -> None:
        if pattern and self._held.yields.note_fruit(pattern):
            passed_over = self._visit.queue.filter(
                state=State.SKIPPED, note=FRUITLESS, pattern=pattern
            )
            restored = passed_over.update(state=State.QUEUED, note="")
            self._visit.pages_queued += restored
            self._visit.count_skip(FRUITLESS, -restored)

    def _admit(self, lead: Lead) -> Lead | None:
        before = self._offered.get(lead.url)
        if before and before[0] <= lead.role and before[1] <= lead.depth:
            return None
        if len(self._offered) >= _MAX_REMEMBERED:
            self._offered.clear()
        role, depth = before or (lead.role, lead.depth)
        self._offered[lead.url] = (min(role, lead.role), min(depth, lead.depth))
        url = self._held.client.scope.adopt(lead.url)
        url = self._held.aliases.plain(url) if lead.role.may_be_alias else url
        if url != lead.url:
            return self._admit(lead._replace(url=url))
        reason = self._refusal(lead)
        if reason and not before:
            self._visit.count_skip(reason)
        return None if reason else lead

    def _refusal(self, lead: Lead) -> str | None:
        shop, is_sitemap = self._held.shop, lead.role == Role.SITEMAP
        if lead.role == Role.START:
            return None  # fetching it will tell the admin what is wrong
        if cause := self._held.client.refusal(lead.url, whole_site=is_sitemap):
            return cause.value
        if is_file(lead.url) and lead.role not in (Role.SITEMAP, Role.REVIEWS):
            return "not a page"
        if lead.depth > shop.depth:
            return TOO_DEEP
        if lead.role > Role.LISTING and self._visit.pages_queued > QUEUE_FACTOR * shop.max_pages:
            return "past the page limit"
        return None

    def _place(self, entry: QueueEntry, lead: Lead, source_pattern: str) -> bool:
        """Put the entry in the queue, or move it forward there. Returns whether it changed."""
        if entry.visit_id != self._visit.pk:
            entry.visit, entry.role, entry.depth, entry.attempts = (
                self._visit,
                lead.role,
                lead.depth,
                0,
            )
            self._visit.pages_queued += 1
        elif entry.note == FRUITLESS and not lead.role.is_guess:
            self._visit.pages_queued += 1
            self._visit.count_skip(FRUITLESS, -1)
        elif entry.state != State.QUEUED:
            return False
        if lead.role <= entry.role:
            entry.pattern, entry.source_pattern = lead.pattern, source_pattern
        entry.state, entry.note = State.QUEUED, ""
        entry.role, entry.depth = min(entry.role, lead.role), min(entry.depth, lead.depth)
        return True
