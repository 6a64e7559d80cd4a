"""The two-stage classifier: is a form searchable, and does it search goods?"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from extraction.forms.c45 import Tree, classify, tree_from_json
from extraction.forms.controls import Form
from extraction.forms.structure import query_box, structure_features
from extraction.forms.terms import LinearSvm, form_terms
from extraction.money import find_amounts
from extraction.page import Page

PARAMETERS_FILE = "parameters.json"

# A box that says nothing of its subject scores about -0.3, and a blog's or a forum's near -1.
_SELLING_PAGE_BONUS = 0.75
_PRICES_ON_A_SELLING_PAGE = 3
_TEXT_READ_FOR_PRICES = 50_000


@dataclass(frozen=True, slots=True)
class Verdict:
    searchable: bool
    goods_margin: float
    query_field: str | None

    @property
    def shopping(self) -> bool:
        return self.goods_margin > 0


def judge(form: Form, on_selling_page: bool = False) -> Verdict:
    """Each answer is given whatever the others say."""
    tree, svm = _classifiers()
    box = query_box(form)
    return Verdict(
        searchable=classify(tree, structure_features(form)),
        goods_margin=svm.margin(form_terms(form)) + _SELLING_PAGE_BONUS * on_selling_page,
        query_field=None if box is None else box.get("name"),
    )


def sells_goods(page: Page) -> bool:
    prices = find_amounts(page.flow.text[:_TEXT_READ_FOR_PRICES])
    return len(prices) >= _PRICES_ON_A_SELLING_PAGE


@cache
def _classifiers() -> tuple[Tree, LinearSvm]:
    stored = json.loads(files("extraction.forms").joinpath(PARAMETERS_FILE).read_bytes())
    return tree_from_json(stored["tree"]), LinearSvm(**stored["svm"])
