"""An admin's Markdown, as HTML and as plain text. HTML in it stays text."""

from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@lru_cache(maxsize=32)
def as_html(text: str, base_url: str = "") -> SafeString:
    """Its top heading becomes an h2, below the page's own. `base_url` completes its links."""
    parser = _parser(base_url)
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(levels.index(token.tag) + 2, 6)}"
    return mark_safe(parser.renderer.render(tokens, parser.options, {}))


def as_plain_text(text: str, base_url: str = "") -> str:
    """With a `base_url`, each link's full address follows its words."""
    lines = []
    for block in _parser(base_url).parse(text):
        line, address = "", ""
        for token in block.children or [block]:
            if token.type == "link_open":
                address = str(token.attrs["href"])
            elif token.type == "link_close" and base_url:
                line += "" if line.endswith(address.removeprefix("mailto:")) else f" ({address})"
            else:
                line += "\n" if token.type.endswith("break") else token.content
        lines.append(line.strip())
    return "\n".join(filter(None, lines))


def _parser(base_url: str) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most commands never need it

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            is_relative = base_url and url.startswith("/") and not url.startswith("//")
            return super().normalizeLink(urljoin(base_url, url) if is_relative else url)

    # No pictures: pages load nothing from other sites.
    return Parser("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")
