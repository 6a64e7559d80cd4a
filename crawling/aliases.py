"""Learning which parts of a shop's addresses make no difference to the page."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from crawling.addresses import address_key, parameters_of
from crawling.editions import Editions
from crawling.patterns import data_names, is_paging, route_of, slug_of, without

_SHELVED_PRODUCT = re.compile(r"(.*)(/[a-z-]+/)[^/]+(/[a-z-]+/)([^/]+/?)")
_VERSION = 1
_PROOFS = 2
_CANONICAL_PROOFS = 3
_MAX_RULES = 200


@dataclass(slots=True)
class _IdleParameter:
    """On this route, `name` changes nothing in an address that has just the `needed` ones too."""

    route: str
    needed: list[str]
    name: str
    proofs: list[str]  # different pages that were the same without it


@dataclass(slots=True)
class AliasRules:
    idle: list[_IdleParameter] = field(default_factory=list)
    slug_proofs: int = 0
    canonicals_equal: int = 0  # canonical links that led to the same offer,
    canonicals_different: int = 0  # to another variant,
    canonicals_broken: int = 0  # or to no product at all
    editions: Editions = field(default_factory=Editions)
    # Such as "/collections/*/products/", with the products that were the same under "/products/".
    idle_folders: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        if data.get("version") != _VERSION:
            return cls()
        rules = data["rules"]
        idle = [_IdleParameter(**rule) for rule in rules["idle"]]
        return cls(**rules | {"idle": idle, "editions": Editions(**rules.get("editions", {}))})

    def to_json(self) -> dict[str, Any]:
        return {"version": _VERSION, "rules": asdict(self)}

    @property
    def proven_rules(self) -> int:
        return sum(len(rule.proofs) >= _PROOFS for rule in self.idle)

    @property
    def slug_names_product(self) -> bool:
        """Whether a product is the same under every folder, as in /sale/teapot and /tea/teapot."""
        return self.slug_proofs >= _PROOFS

    @property
    def trusts_canonicals(self) -> bool:
        mistakes = self.canonicals_different + self.canonicals_broken
        return self.canonicals_equal >= _CANONICAL_PROOFS and not mistakes

    @property
    def ignores_canonicals(self) -> bool:
        working = self.canonicals_equal + self.canonicals_different
        return self.canonicals_broken >= _CANONICAL_PROOFS + working

    def plain(self, url: str) -> str:
        """The address without the folders and parameters that are known to change nothing."""
        if self.idle_folders and (shorter := _without_shelf(url)):
            url = shorter[1] if len(self.idle_folders.get(shorter[0], ())) >= _PROOFS else url
        if "?" not in url or not self.idle:
            return url
        route, names = route_of(url), data_names(url)
        proven = [rule for rule in self.idle if rule.route == route and len(rule.proofs) >= _PROOFS]
        for needed in sorted({tuple(rule.needed) for rule in proven}, key=len, reverse=True):
            idle = {rule.name for rule in proven if tuple(rule.needed) == needed}
            if names - idle == set(needed):
                return without(url, idle)
        return url

    def note_same_page(self, one: str, other: str, is_product: bool) -> str | None:
        """Learn from two addresses of one page.

        If each has parameters that the other lacks, nothing is proven yet. Then this returns the
        address that they share, which would prove it.
        """
        if urlsplit(one).path != urlsplit(other).path:
            self.slug_proofs += is_product and slug_of(one) == slug_of(other) != ""
            if is_product:
                self._prove_idle_folders(*sorted((one, other), key=lambda url: url.count("/")))
            return None
        longer, shorter = sorted((one, other), key=lambda url: -len(parameters_of(url)))
        differing = set(parameters_of(longer)) ^ set(parameters_of(shorter))
        if not is_product and any(is_paging(*pair) or pair[1] in "01" for pair in differing):
            return None  # a list's first page is the same with or without its number
        names = {name for name, _ in differing}
        if names & data_names(shorter):
            return without(shorter, names)
        if route_of(longer) == route_of(shorter):
            for name in sorted(names):
                self._prove_idle(name, shorter)
        return None

    def _prove_idle_folders(self, plain_url: str, longer_url: str) -> None:
        shape, shorter = _without_shelf(longer_url) or ("", "")
        path = urlsplit(plain_url).path
        if shape and urlsplit(shorter).path == path and len(self.idle_folders) < _MAX_RULES:
            proofs = self.idle_folders.get(shape, [])
            self.idle_folders[shape] = list(dict.fromkeys([*proofs, path]))[:_PROOFS]

    def _prove_idle(self, name: str, plain_url: str) -> None:
        route, needed = route_of(plain_url), sorted(data_names(plain_url))
        known = (r for r in self.idle if (r.route, r.needed, r.name) == (route, needed, name))
        rule = next(known, None)
        if rule is None:
            rule = _IdleParameter(route, needed, name, [])
            if len(self.idle) < _MAX_RULES and name.isprintable():
                self.idle.append(rule)
        if len(rule.proofs) < _PROOFS and address_key(plain_url) not in rule.proofs:
            rule.proofs.append(address_key(plain_url))


def _without_shelf(url: str) -> tuple[str, str] | None:
    """For /collections/tea/products/sencha: its shape, and the address /products/sencha."""
    parts = urlsplit(url)
    found = _SHELVED_PRODUCT.fullmatch(parts.path)
    if found is None:
        return None
    root, shelves, folder, name = found.groups()
    return f"{root}{shelves}*{folder}", parts._replace(path=root + folder + name).geturl()
