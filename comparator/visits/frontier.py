"""A visit's queue of addresses, which lives in the database."""

from collections.abc import Iterable

from django.db.models import QuerySet

from comparator.core.batches import batched
from comparator.visits.faults import CRASHED
from comparator.visits.holding import HeldShop
from comparator.visits.models import Address, Visit
from comparator.visits.models.addresses import key_of
from crawling.addresses import is_file
from crawling.links import Lead, Role

FRUITLESS = "its pattern gives nothing new"
QUEUE_FACTOR = 10

_MAX_REMEMBERED = 10_000
_BATCH_SIZE = 500
_QUEUE_FIELDS = [
    "url", "visit", "state", "note", "role", "depth", "attempts", "pattern", "source_pattern",
]  # fmt: skip


class Frontier:
    def __init__(self, held: HeldShop, visit: Visit) -> None:
        self._held = held
        self._visit = visit
        # Menus repeat on every page. Remembering what was offered spares a query for each link.
        self._offered: dict[str, tuple[int, int]] = {}

    def next(self) -> Address | None:
        """Retries come last; otherwise the most promising role, breadth-first."""
        queued = self._visit.addresses.filter(state=Address.State.QUEUED)
        return queued.order_by("attempts", "role", "depth", "pk").first()

    def recount(self) -> None:
        self._visit.pages_queued = self._visit.addresses.filter(state=Address.State.QUEUED).count()

    def add(self, leads: Iterable[Lead], source_pattern: str = "") -> int:
        """Queue the leads that the rules allow. Returns how many were new to this visit."""
        added = 0
        for batch in batched(filter(None, map(self._admit, leads)), _BATCH_SIZE):
            by_key = {key_of(lead.url): lead for lead in batch}
            known = Address.with_keys(self._held.shop, by_key)
            changed = []
            for key, lead in by_key.items():
                row = known.get(key) or Address(shop=self._held.shop, key=key, url=lead.url)
                if not self._held.client.scope.same_site(row.url):  # the admin changed the address
                    row.url = lead.url
                is_new = row.visit_id != self._visit.pk or row.role == Role.KNOWN
                if self._place(row, lead, source_pattern):
                    added += is_new
                    changed.append(row)
            Address.objects.bulk_create(
                changed, update_conflicts=True, unique_fields=["pk"], update_fields=_QUEUE_FIELDS
            )
        return added

    def add_known(self, known: QuerySet[Address], role: Role) -> None:
        """Queue stored addresses that this visit does not have yet, without loading them."""
        self._visit.pages_queued += known.exclude(visit=self._visit).update(
            visit=self._visit, state=Address.State.QUEUED, note="", role=role, attempts=0
        )

    def close(self, row: Address, state: Address.State, note: str = "") -> None:
        row.change(state=state, note=note.replace("\0", "")[:500])
        self._visit.pages_queued = max(self._visit.pages_queued - 1, 0)

    def skip(self, row: Address, reason: str) -> None:
        self.close(row, Address.State.SKIPPED, reason)
        self._visit.count_skip(reason)

    def set_aside(self, row: Address, note: str) -> None:
        """What the page had queued was rolled back with it, so that is forgotten too."""
        self._offered.clear()
        row.discard_staged()
        self.close(row, Address.State.SET_ASIDE, note)
        self._visit.count_skip(CRASHED)

    def note_fruit(self, pattern: str) -> None:
        if pattern and self._held.yields.note_fruit(pattern):
            passed_over = self._visit.addresses.filter(
                state=Address.State.SKIPPED, note=FRUITLESS, pattern=pattern
            )
            restored = passed_over.update(state=Address.State.QUEUED, note="")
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
        if is_file(lead.url) and not is_sitemap:
            return "not a page"
        if lead.depth > shop.depth:
            return "past the depth limit"
        if lead.role > Role.LISTING and self._visit.pages_queued > QUEUE_FACTOR * shop.max_pages:
            return "past the page limit"
        return None

    def _place(self, row: Address, lead: Lead, source_pattern: str) -> bool:
        """Put the row in the queue, or move it forward there. Returns whether it changed."""
        if row.visit_id != self._visit.pk:
            row.visit, row.role, row.depth, row.attempts = self._visit, lead.role, lead.depth, 0
            self._visit.pages_queued += 1
        elif row.note == FRUITLESS and not lead.role.is_guess:
            self._visit.pages_queued += 1
            self._visit.count_skip(FRUITLESS, -1)
        elif row.state != Address.State.QUEUED:
            return False
        if lead.role <= row.role:
            row.pattern, row.source_pattern = lead.pattern, source_pattern
        row.state, row.note = Address.State.QUEUED, ""
        row.role, row.depth = min(row.role, lead.role), min(row.depth, lead.depth)
        return True
