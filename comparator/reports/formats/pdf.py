"""A report laid out for print: a summary, a chart, and the table with its header on every page."""

import io
from functools import cache
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import font_roboto
from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib import colors, enums, pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Image, LongTable, Paragraph, SimpleDocTemplate, Spacer

from comparator.core.colours import palette
from comparator.core.models import SiteSettings
from comparator.core.texts import as_plain_text
from comparator.reports.table import (
    CHART_BARS,
    Cell,
    Chart,
    Link,
    Money,
    Report,
    Table,
    for_people,
    is_number,
    magnitude,
)

PAGE, MARGIN = pagesizes.landscape(pagesizes.A4), 14 * mm
WIDTH = PAGE[0] - 2 * MARGIN - 12  # the frame pads 6 points on each side
REGULAR, BOLD = "Roboto", "RobotoBold"  # they cover Latin, Greek and Cyrillic
NAVY, BLUE = "#1F3A5F", "#3B6FD4"  # unless the site has an accent colour
STRIPE, GREEN = map(colors.HexColor, ("#F3F5F9", "#D9F2E1"))
LOGO_WIDTH, LOGO_HEIGHT = 50 * mm, 12 * mm
CELL_SIZE, CELL_PADDING, WIDEST_CELL, LONGEST_TEXT = 8, 13, 260, 200
BAR_HEIGHT, BAR_LABELS = 15, 150

TITLE = ParagraphStyle("title", fontName=BOLD, fontSize=20, leading=26)
SUBTITLE = ParagraphStyle("subtitle", fontName=BOLD, fontSize=11, leading=16, spaceBefore=8)
BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9.5, leading=14)


def document(report: Report) -> bytes:
    _register_fonts()
    overview, output = report.table.overview(), io.BytesIO()
    site = SiteSettings.load()
    shades = palette(site.accent) if site.accent else None
    dark, bright = map(colors.HexColor, (shades.hero, shades.accent) if shades else (NAVY, BLUE))
    story = [*_logo(site), Paragraph(escape(report.title), TITLE.clone("title", textColor=dark))]
    about = " · ".join([for_people(report.made_at), *report.filters])
    story += [Paragraph(escape(line), BODY) for line in (about, *overview.sentences)]
    for chart in overview.charts:
        story += [Paragraph(escape(chart.title), SUBTITLE), _chart(chart, bright)]
    story += [Spacer(0, 5 * mm), _table(report.table, dark)]
    if own_words := as_plain_text(site.footer, settings.SITE_URL):
        story += [Spacer(0, 5 * mm), Paragraph(escape(own_words).replace("\n", "<br/>"), BODY)]

    def footer(canvas: Any, layout: Any) -> None:
        canvas.setFont(REGULAR, 8)
        canvas.drawString(MARGIN + 6, 8 * mm, f"{site.shown_name} · {report.title}")
        canvas.drawRightString(PAGE[0] - MARGIN - 6, 8 * mm, _("Page %d") % layout.page)

    margins = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
    layout = SimpleDocTemplate(output, pagesize=PAGE, title=report.title, **margins)
    layout.build(story, onFirstPage=footer, onLaterPages=footer)
    return output.getvalue()


@cache
def _register_fonts() -> None:
    for name in (REGULAR, BOLD):
        pdfmetrics.registerFont(TTFont(name, font_roboto.font_files[name]))


def _logo(site: SiteSettings) -> list[Any]:
    if site.logo is None:
        return []
    logo = Image(io.BytesIO(site.logo.read()), LOGO_WIDTH, LOGO_HEIGHT, "bound", hAlign="LEFT")
    return [logo, Spacer(0, 2 * mm)]


def _chart(chart: Chart, colour: Any) -> Drawing:
    bars = chart.bars[:CHART_BARS]
    drawing = Drawing(WIDTH, BAR_HEIGHT * len(bars))
    font = {"fontName": REGULAR, "fontSize": 8.5}
    for place, (label, value) in enumerate(reversed(bars)):
        y, length = place * BAR_HEIGHT, WIDTH / 2 * magnitude(value) / chart.longest
        drawing.add(String(0, y + 3, Truncator(label).chars(30), **font))
        drawing.add(Rect(BAR_LABELS, y, length, BAR_HEIGHT - 4, fillColor=colour, strokeColor=None))
        drawing.add(String(BAR_LABELS + length + 5, y + 3, for_people(value), **font))
    return drawing


def _table(table: Table, header_colour: Any) -> Any:
    columns = table.shown_columns
    rows = [[row.get(column.key) for column in columns] for row in table.rows]
    if not rows:
        return Paragraph(_("Nothing matches."), BODY)
    by_column = list(zip(*rows, strict=True))
    header = [
        Paragraph(escape(column.heading), _style(BOLD, any(map(is_number, cells)), colors.white))
        for column, cells in zip(columns, by_column, strict=True)
    ]
    style: list[tuple[Any, ...]] = [
        ("BACKGROUND", (0, 0), (-1, 0), header_colour),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [colors.white, STRIPE]),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    style += [
        ("BACKGROUND", (x, y), (x, y), GREEN)
        for y, row in enumerate(rows, start=1)
        for x, cell in enumerate(row)
        if _is_cheapest(cell)
    ]
    widths = _widths([column.heading for column in columns], by_column)
    cells = [header, *([_paragraph(cell) for cell in row] for row in rows)]
    return LongTable(cells, widths, repeatRows=1, style=style)


def _widths(headings: list[str], by_column: list[tuple[Cell, ...]]) -> list[float]:
    """Narrow columns get all that they need, and the wide ones share the rest."""
    needs = [
        min(WIDEST_CELL, CELL_PADDING + max(map(_width, [*heading.split(), *cells])))
        for heading, cells in zip(headings, by_column, strict=True)
    ]
    room, widths = WIDTH, {}
    for done, x in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[x] = min(needs[x], room / (len(needs) - done))
        room -= widths[x]
    return [widths[x] + room / len(needs) for x in range(len(needs))]


def _width(cell: Cell) -> float:
    return pdfmetrics.stringWidth(for_people(cell), BOLD, CELL_SIZE)


def _paragraph(cell: Cell) -> Paragraph:
    markup = escape(Truncator(for_people(cell)).chars(LONGEST_TEXT))
    if isinstance(cell, Link):
        markup = f"<a href={quoteattr(cell.url)}>{markup}</a>"
    return Paragraph(markup, _style(BOLD if _is_cheapest(cell) else REGULAR, is_number(cell)))


def _is_cheapest(cell: Cell) -> bool:
    return isinstance(cell, Money) and cell.is_cheapest


@cache
def _style(font: str, is_right: bool, colour: Any = colors.black) -> ParagraphStyle:
    alignment = enums.TA_RIGHT if is_right else enums.TA_LEFT
    return ParagraphStyle(
        "cell", fontName=font, fontSize=CELL_SIZE, leading=10, alignment=alignment, textColor=colour
    )
