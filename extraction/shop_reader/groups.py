"""A shop's templates: finding a page's own, starting new ones, and tracking what changed."""

from collections.abc import Iterable
from datetime import datetime

from extraction.page import Page
from extraction.shop_reader.templates import Template, TemplateKind
from extraction.wrappers.grouping import Fingerprint, closest_template, template_fingerprint

MAX_TEMPLATES = 30  # of one kind in one shop
MAX_OTHER_TEMPLATES = 5


class Groups:
    def __init__(self, templates: Iterable[Template], since: datetime) -> None:
        self.by_key = {template.key: template for template in templates}
        self.since = since
        self._changed: set[str] = set()
        self._last_page: tuple[Page, Fingerprint] | None = None

    def of_kind(self, kind: TemplateKind) -> list[Template]:
        return [template for template in self.by_key.values() if template.kind is kind]

    def closest(self, kind: TemplateKind, page: Page) -> Template | None:
        if not (candidates := self.of_kind(kind)):
            return None
        known = [template.fingerprint for template in candidates]
        index = closest_template(self._fingerprint(page), known)
        return None if index is None else candidates[index]

    def start(self, kind: TemplateKind, page: Page) -> Template | None:
        """Make a template for the page. In a full shop, the least recent one gives way."""
        template = Template(kind, self._fingerprint(page))
        if template.key in self.by_key or not self._make_room(kind):
            return None
        self.by_key[template.key] = template
        return template

    def count_page(self, template: Template) -> None:
        template.pages += 1
        template.last_seen_at = self.since
        self.mark_changed(template)

    def is_fresh(self, template: Template) -> bool:
        """Whether learning was tried during this visit."""
        return template.learned_at is not None and template.learned_at >= self.since

    def is_in_use(self, template: Template) -> bool:
        """Whether this visit has read one of its pages."""
        return template.last_seen_at is not None and template.last_seen_at >= self.since

    def mark_changed(self, template: Template) -> None:
        self._changed.add(template.key)

    def take_changes(self) -> tuple[list[Template], list[str]]:
        keys, self._changed = self._changed, set()
        changed = [template for key, template in self.by_key.items() if key in keys]
        return changed, sorted(keys - self.by_key.keys())

    def _fingerprint(self, page: Page) -> Fingerprint:
        if self._last_page is None or self._last_page[0] is not page:
            self._last_page = page, template_fingerprint(page)
        return self._last_page[1]

    def _make_room(self, kind: TemplateKind) -> bool:
        templates = self.of_kind(kind)
        if len(templates) < (MAX_OTHER_TEMPLATES if kind is TemplateKind.OTHER else MAX_TEMPLATES):
            return True
        unused = [t for t in templates if not (self.is_in_use(t) or t.lessons or t.record_lesson)]
        if unused:
            oldest = min(unused, key=lambda template: template.last_seen_at or self.since)
            del self.by_key[oldest.key]
            self.mark_changed(oldest)
        return bool(unused)
