import json
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.page import parse_page
from extraction.wrappers import learners
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learning import METHODS, Sample, learn_best, learn_wrapper
from extraction.wrappers.merging import Pattern, Role
from extraction.wrappers.peers import build_trees
from extraction.wrappers.product import ProductWrapper
from extraction.wrappers.tokens import Kind, tokenise, tokens_after, tokens_before
from extraction.wrappers.trinity import Text, TrinaryNode
from tests.extraction.wrappers.shops import RandomTemplate, goods, page_of, render, samples_of

ITEMS = [goods(number) for number in range(8)]


def one_capture(streams, data):
    return TrinaryNode([Text(page, 0, len(tokens)) for page, tokens in enumerate(streams)], False)


def no_capture(streams, data):
    return TrinaryNode([], False)


def unmerged(role):
    return lambda streams, data: Pattern(role, [[root] for root in build_trees(streams)])


@pytest.mark.parametrize(
    ("method", "step", "stand_in"),
    [
        ("trinity", "build_tree", one_capture),
        ("trinity", "build_tree", no_capture),
        ("tree", "merge_trees", unmerged(Role.DATA)),
        ("tree", "merge_trees", unmerged(Role.FIXED)),
    ],
)
def test_a_learner_without_slots_gets_nothing(monkeypatch, method, step, stand_in):
    monkeypatch.setattr(learners, step, stand_in)

    with pytest.raises(WrapperError, match="share no slot"):
        learn_wrapper(samples_of(ITEMS), method)


def test_the_next_learner_takes_over_from_one_that_fails(monkeypatch):
    monkeypatch.setattr(learners, "build_tree", one_capture)

    learned = learn_best(samples_of(ITEMS))

    assert learned.scores == {"trinity": 0, "tree": 1, "dom": 1}
    assert learned.wrapper.apply(page_of(goods(30))).sources["price"].source == "tree"


def test_each_learner_has_rules_of_its_own_kind():
    def price_rule(method):
        rules = learn_wrapper(samples_of(ITEMS), method).rules
        return str(next(rule.locator for rule in rules if rule.field == "price"))

    assert price_rule("trinity") == "</h1><p.cost><span>(.*?)</span>"
    assert price_rule("tree") == "html > body > main.page > div.offer > p.cost > span text"


def test_a_class_of_the_body_that_names_the_product_does_not_split_the_merged_tree():
    def page(item):
        return parse_page(render(item).replace("<body>", f'<body class="of-{item.name[:4]}">'))

    wrapper = learn_wrapper([Sample(page(item), item) for item in ITEMS[:5]], "tree")

    assert wrapper.apply(page(goods(6))).sku == goods(6).sku


def with_maker(item):
    return page_of(item, extra=f'<p class="origin">Made in <b>Works {item.sku[-2:]}</b></p>')


@pytest.mark.parametrize("method", [*METHODS, "dom"])
def test_a_slot_that_no_label_names_is_kept(method):
    wrapper = learn_wrapper([Sample(with_maker(item), item) for item in ITEMS], method)
    wrapper = ProductWrapper.from_json(json.loads(json.dumps(wrapper.to_json())))

    (slot,) = (slot for slot in wrapper.slots if slot.label == "Made in")
    texts = wrapper.slot_texts(with_maker(goods(30)))

    assert (slot.field, slot.values[:2]) == (None, ("Works 00", "Works 01"))
    assert (texts[slot.id], texts["price"]) == ("Works 30", "€234.85")
    assert set(wrapper.slot_texts(parse_page("<p>Made in <b>Leeds</b>")).values()) == {None}


def with_rows(number):
    rows = {"Height": f"{number + 20} cm", "Finish": f"Glaze {number}", "Plug": "Type G"}
    return goods(number, specs=dict(islice(rows.items(), 2 + number % 2)))


@pytest.mark.parametrize("method", METHODS)
def test_repeated_slots_fill_the_specifications_without_any_label(method):
    def page(item):
        said = "".join(f"<li><b>{who}</b><q>Fine {item.sku}</q></li>" for who in item.name.split())
        return page_of(item, extra=f'<ul class="said">{said}</ul>')

    samples = [Sample(page(i), replace(i, specs={})) for i in map(with_rows, range(8))]

    reading = learn_wrapper(samples, method).apply(page(with_rows(31)))

    assert reading.specs == with_rows(31).specs
    assert reading.sources["specs"].source == method


def test_a_wrapper_of_version_1_reads_as_it_did():
    path = [["span", []], ["p", ["cost"]], ["div", ["offer"]], ["main", ["page"]]]
    rule = {
        "field": "price",
        "anchor": {"path": path, "part": "text", "conditions": []},
        "cut": {"prefix": "", "suffix": "", "start": 0, "dropped": 0},
        "taught": False,
    }
    wrapper = ProductWrapper.from_json(
        {"format": "trinity-comparator/product wrapper", "version": 1, "method": "trinity"}
        | {"rules": [rule], "currency": "EUR", "range_wordings": [], "lacks": {}, "familiar": {}}
        | {"landmarks": ["offer"], "template": ""}
    )

    reading = wrapper.apply(page_of(goods(3)))

    assert (reading.price, reading.sources["price"].source) == (goods(3).price, "wrapper")
    assert wrapper.slot_texts(page_of(goods(3))) == {"price": "€42.34"}


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_tokens_on_demand_are_those_of_the_whole_stream(seed):
    html = RandomTemplate(seed).page(goods(1)).html
    root = parse_page(html.replace("<p>", "<!-- a -->b<script>c</script>d<p>")).root
    tokens = tokenise(root)

    for at, token in enumerate(tokens):
        if token.kind is Kind.OPEN:
            assert list(tokens_before(token.element)) == tokens[:at][::-1]
        elif token.kind is Kind.CLOSE:
            assert list(tokens_after(token.element)) == tokens[at + 1 :]
