"""A shop's page as harmless markup, in which every element can be named by a number."""

import copy

import lxml.html
import nh3
from lxml import etree
from lxml.html import HtmlElement

from extraction.page import Page

NUMBER = "data-node"
UNSHOWN = {"script", "style", "title", "noscript", "template", "svg", "iframe", "object"}
SHOWN = nh3.ALLOWED_TAGS - {"img", "area", "map"} | {"main", "section", "font", "big", "label"}
# Controls would take the click for themselves, and hide their text.
AS_PLAIN_BOXES = ("form", "button", "select", "option", "textarea")


def harmless_markup(page: Page) -> str:
    """No attribute but the number is left, so nothing can load, run or be followed."""
    root = copy.deepcopy(page.root)
    for number, element in enumerate(root.iter(etree.Element)):
        element.set(NUMBER, str(number))
        if element.tag == "img":
            element.tag, element.text = "kbd", "picture"
        elif element.tag in AS_PLAIN_BOXES:
            element.tag = "div"
    markup = lxml.html.tostring(root, encoding="unicode")
    return nh3.clean(
        markup, tags=SHOWN, clean_content_tags=UNSHOWN, attributes={"*": {NUMBER}}, link_rel=None
    )


def numbered_element(page: Page, number: str) -> HtmlElement | None:
    numbered = enumerate(page.root.iter(etree.Element))
    return next((element for index, element in numbered if str(index) == number), None)
