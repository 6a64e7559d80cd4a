"""An element's text as one string, in which every character can be traced to its element."""

from bisect import bisect_right
from dataclasses import dataclass, field

from lxml import etree
from lxml.html import HtmlElement

# Exactly one of these stands between two runs of text. All three count as white space.
TAG_EDGE = "\x1f"
SPACED_TAG_EDGE = "\x1e"
LINE_BREAK = "\n"

_BLOCK_TAGS = frozenset(
    """address article aside blockquote body br button caption dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr label legend li main nav ol option p
    pre section select summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_UNSHOWN_TAGS = frozenset(
    ["script", "style", "title", "noscript", "template", "svg", "iframe", "textarea"]
)


@dataclass(slots=True)
class Flow:
    text: str = ""
    starts: list[int] = field(default_factory=list)  # where each run of text begins
    owners: list[HtmlElement] = field(default_factory=list)  # the element that holds each run
    spans: dict[HtmlElement, tuple[int, int]] = field(default_factory=dict)

    def element_at(self, position: int) -> HtmlElement:
        return self.owners[max(bisect_right(self.starts, position) - 1, 0)]

    def span(self, element: HtmlElement) -> tuple[int, int]:
        return self.spans.get(element, (0, 0))

    def length(self, element: HtmlElement) -> int:
        start, end = self.span(element)
        return end - start

    def text_of(self, element: HtmlElement, limit: int = 500) -> str:
        start, end = self.span(element)
        return plain(self.text[start : min(end, start + limit)])

    def line_around(self, position: int, reach: int = 200) -> tuple[int, int]:
        """The bounds of the line at a position, cut off `reach` characters to each side."""
        earliest, latest = max(position - reach, 0), min(position + reach, len(self.text))
        start = self.text.rfind(LINE_BREAK, earliest, position)
        end = self.text.find(LINE_BREAK, position, latest)
        return earliest if start < 0 else start + 1, latest if end < 0 else end


def parent(element: HtmlElement) -> HtmlElement:
    """The element's parent; the root stands for its own."""
    above = element.getparent()
    return element if above is None else above


def plain(text: str) -> str:
    """Part of a flow's text as a browser would print it on one line."""
    return " ".join(text.replace(TAG_EDGE, "").split())


def build_flow(root: HtmlElement) -> Flow:
    """One pass over the tree. This is the reader's inner loop, so it calls nothing of ours."""
    flow = Flow()
    starts, owners, spans = flow.starts, flow.owners, flow.spans
    runs: list[str] = []
    opened: list[tuple[HtmlElement, int]] = []
    size, gap = 0, LINE_BREAK
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        tag = element.tag
        if tag in _BLOCK_TAGS:
            gap = LINE_BREAK
        if event != "start":
            if event == "end":
                spans[element] = (opened.pop()[1], size)
            text = element.tail
        else:
            opened.append((element, size))
            if tag in _UNSHOWN_TAGS:
                walk.skip_subtree()
                continue
            text = element.text
        if not text or not opened:
            continue
        if gap is TAG_EDGE and text[0].isspace():
            gap = SPACED_TAG_EDGE
        if words := text.split():
            run = gap + " ".join(words)
            runs.append(run)
            starts.append(size)
            owners.append(opened[-1][0])
            size += len(run)
            gap = SPACED_TAG_EDGE if text[-1].isspace() else TAG_EDGE
    flow.text = "".join(runs)
    return flow
