"""From a product's page to its offer."""

import logging
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings
from comparator.visits import identity
from comparator.visits.checking import weigh
from comparator.visits.due import priced_by_feed
from comparator.visits.faults import is_pages_fault
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.learning import learn_product_template, load_samples, save_sample
from comparator.visits.models import Address, SamplePage, Template
from comparator.visits.reviews import collect_reviews
from comparator.visits.templates import Seen, Templates
from comparator.visits.turns import one_at_a_time
from crawling.addresses import address_key, normalise
from crawling.categories import product_category
from crawling.failures import FetchError
from crawling.links import Lead, Role
from extraction.page import Page
from extraction.values import Availability, PageKind, Reading
from extraction.wrappers.learning import Sample
from extraction.wrappers.product import ProductWrapper

SAMPLES_TO_LEARN = 8

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Resolved:
    """A product's own address, its aliases on the way there, and its page unless read already."""

    owner: Address
    seen: Seen | None
    aliases: list[Address] = field(default_factory=list)


class Products:
    """Without a frontier, nothing waits for a template to be learned and no link is queued."""

    def __init__(self, held: HeldShop, since: datetime, frontier: Frontier | None = None) -> None:
        self.templates = Templates(held.shop, since)
        self._held = held
        self._since = since
        self._frontier = frontier

    @cached_property
    def _has_feed(self) -> bool:
        return priced_by_feed(self._held.shop, self._since).exists()

    def resolve(self, row: Address, seen: Seen) -> Resolved:
        """Follow redirects and the canonical link. This may fetch, so keep it out of atomic()."""
        resolved = Resolved(row, seen)
        if address_key(seen.page.url) != address_key(row.url):
            resolved = Resolved(Address.of(self._held.shop, seen.page.url), seen, [row])
        canonical = None if identity.is_own_offer(row) else self._canonical(seen.page)
        if canonical and (found := self._follow_canonical(canonical, seen, row.is_followed)):
            aliases = [*resolved.aliases, resolved.owner]
            return replace(found, aliases=[alias for alias in aliases if alias != found.owner])
        if owner := identity.product_behind(self._held, row, seen.page, seen.reading):
            return Resolved(owner, None, [row])
        return resolved

    def store(self, resolved: Resolved) -> bool:
        """Record the offer, or set the page to wait. Returns whether it is new to this visit.

        The caller writes the owner's staged fields.
        """
        owner, seen = resolved.owner, resolved.seen
        for alias in resolved.aliases:
            identity.learn_same_product(self._held, alias.url, owner.url)
            identity.make_alias(alias, owner, seen.reading.name if seen else None)
        if seen is None:
            return False
        is_new = not self._is_live(owner)
        slug = identity.slug_key(owner.url)
        owner.stage(kind=PageKind.PRODUCT, read_at=timezone.now(), alias_of=None, slug_key=slug)
        seen.should_wait = seen.should_wait and not self._repeats_product(owner, seen.reading)
        if seen.should_wait and seen.template and self._frontier:
            save_sample(seen.template, seen.page, owner, is_waiting=True)
            return is_new
        if seen.should_wait and seen.template and self.templates.wrapper_of(seen.template):
            seen.reading.disputed = True  # the wrapper may be out of date, and we cannot relearn
        return self._record(owner, seen.page, seen.reading) and is_new

    def release_waiting(self, template: Template | None = None) -> None:
        """Learn from the pages that wait, and record them: one template's if enough, or all."""
        least = SAMPLES_TO_LEARN if template else 1
        for each in [template] if template else self.templates.product_templates():
            if each.samples.filter(is_waiting=True).count() >= least:
                self._release(each)

    def _repeats_product(self, row: Address, reading: Reading) -> bool:
        twin = None if row.offer_id else identity.find_twin(row, identity.content_key(reading))
        return twin is not None and self._is_live(twin)

    def _is_live(self, row: Address) -> bool:
        """Whether this visit found a product there."""
        return row.kind == PageKind.PRODUCT and identity.was_read(row, self._since)

    def _release(self, template: Template) -> None:
        samples = load_samples(template)
        wrapper = self.templates.wrapper_of(template)
        if wrapper is None:
            wrapper = learn_product_template(template, list(samples.values()))
            self.templates.adopt(template, wrapper)
        for saved, sample in samples.items():
            if not saved.is_waiting:
                continue
            row = Address.objects.filter(pk=saved.address_id or 0, alias_of=None).first()
            if row:
                self._record_saved(row, sample, wrapper, saved.saved_at)
            SamplePage.objects.filter(pk=saved.pk).update(is_waiting=False)

    def _record_saved(
        self, row: Address, sample: Sample, wrapper: ProductWrapper | None, saved_at: datetime
    ) -> None:
        try:
            single = sample.reading
            reading = weigh(wrapper.apply(sample.page), single, row) if wrapper else single
            with transaction.atomic():
                self._record(row, sample.page, reading, saved_at)
                row.change()
        except Exception as error:
            if not (self._frontier and is_pages_fault(error)):
                raise
            logger.exception("Setting aside %s", row.url)
            self._frontier.set_aside(row, repr(error))

    def _canonical(self, page: Page) -> str | None:
        url = normalise(page.canonical or "")
        if url is None or self._held.aliases.ignores_canonicals:
            return None
        url = self._held.client.scope.adopt(url)
        is_elsewhere = address_key(url) != address_key(page.url)
        return url if is_elsewhere and not self._held.client.refusal(url) else None

    def _follow_canonical(self, url: str, seen: Seen, is_followed: bool) -> Resolved | None:
        """A canonical link may name another variant, or no product, until the shop's are proven."""
        rules, owner = self._held.aliases, Address.of(self._held.shop, url)
        if identity.was_read(owner, self._since):
            return Resolved(owner, None) if owner.kind == PageKind.PRODUCT else None
        has_other_path = urlsplit(url).path != urlsplit(seen.page.url).path
        if rules.trusts_canonicals and has_other_path and not is_followed:
            return Resolved(owner, seen)
        other = self._read_canonical(owner)
        if other is None or not other.is_product:
            rules.canonicals_broken += 1
            owner.change(kind=other.reading.kind if other else "", read_at=timezone.now())
            return None
        if (other.reading.name, other.reading.price) == (seen.reading.name, seen.reading.price):
            rules.canonicals_equal += 1
            return Resolved(owner, other)
        rules.canonicals_different += 1
        return None if is_followed else Resolved(owner, other)

    def _read_canonical(self, row: Address) -> Seen | None:
        try:
            reply = self._held.fetch(row.url)
        except FetchError as error:
            if error.may_pass:
                raise
            return None
        with one_at_a_time():
            return self.templates.read(reply.page(), row) if reply.ok else None

    def _record(
        self, row: Address, page: Page, reading: Reading, now: datetime | None = None
    ) -> bool:
        """Returns False if the page gave no offer of its own."""
        is_offer = reading.price or reading.availability is Availability.OUT_OF_STOCK
        if not reading.name or not (is_offer or row.offer_id):
            return False
        key = identity.content_key(reading)
        if not self._keeps_offer(row, key, reading):
            return False
        before = row.offer
        offer = self._write_offer(row, page, reading, now)
        if offer is None:
            return False
        row.stage(offer=offer, content_key=key, misses=0)
        collect_reviews(row, page, before, self.templates, self._frontier)
        return True

    def _keeps_offer(self, row: Address, key: str, reading: Reading) -> bool:
        """Of two addresses with one content, the one that this visit read first has the offer."""
        twin = identity.find_twin(row, key)
        if twin is None or identity.are_kept_apart(row, reading, twin):
            return True
        proof = identity.learn_same_product(self._held, row.url, twin.url)
        if proof and self._frontier:
            self._frontier.add([Lead(proof, Role.PRODUCT, row.depth)])
        alias, owner = (row, twin) if self._is_live(twin) else (twin, row)
        identity.make_alias(alias, owner, reading.name)
        return owner is row

    def _write_offer(
        self, row: Address, page: Page, reading: Reading, now: datetime | None
    ) -> Offer | None:
        shop = self._held.shop
        key = row.offer.key if row.offer else address_key(row.url)
        url = self._held.client.scope.adopt(row.url)
        if self._held.is_folder:  # only the saved page itself can say where it came from
            url = page.canonical or page.meta.get("og:url", "")
            url = "" if self._held.client.scope.same_site(url) else url
        category = product_category(reading.category, tuple(row.listed_category), reading.brand)
        reading = replace(reading, url=url, category=category)
        origin = Origin.PAGE
        if self._has_feed and priced_by_feed(shop, self._since).filter(key=key).exists():
            reading, origin = replace(reading, price=None, availability=None), Origin.LISTING
        recorded = record_readings(shop, {key: reading}, origin, now)
        if recorded.held and reading.price and reading.price == row.listed_price:
            second_reading = Reading(price=row.listed_price, currency=reading.currency)
            recorded = record_readings(shop, {key: second_reading}, Origin.LISTING, now)
        if row.offer is None and key in recorded.offers and not recorded.created:
            # The offer began at this address, and has been with another one since.
            Address.objects.filter(offer=recorded.offers[key]).update(offer=None)
        return recorded.offers.get(key)
