"""How requests leave this machine: by a proxy or not, and trusting which certificates."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True)
class Outlet:
    proxy: str = ""
    direct_hosts: tuple[str, ...] = ()  # these and their subdomains are reached without the proxy
    ca_bundle: str = ""

    @classmethod
    def from_environment(cls) -> Self:
        """Raises ValueError, naming the variable but not its value, which may hold a password."""
        proxy, direct, bundle = (
            os.environ.get(f"COMPARATOR_{name}", "").strip()
            for name in ("PROXY", "NO_PROXY", "CA_BUNDLE")
        )
        if proxy and not _is_proxy_url(proxy):
            raise ValueError("COMPARATOR_PROXY must be like http://user:password@host:3128.")
        if bundle and not Path(bundle).exists():
            raise ValueError("COMPARATOR_CA_BUNDLE must name a file of certificates.")
        hosts = tuple(host.lstrip(".") for host in direct.lower().replace(",", " ").split())
        return cls(proxy, hosts, bundle)

    def proxies_for(self, url: str) -> dict[str, str]:
        host = f".{urlsplit(url).hostname}"
        is_direct = any(host.endswith(f".{direct}") for direct in self.direct_hosts)
        return {} if is_direct or not self.proxy else {"all": self.proxy}


def _is_proxy_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
