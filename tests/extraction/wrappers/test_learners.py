import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.page import parse_page
from extraction.wrappers.alignment import align, fold
from extraction.wrappers.merging import Role, merge_trees
from extraction.wrappers.tokens import Kind, tokenise
from extraction.wrappers.trinity import build_tree
from tests.extraction.wrappers.shops import RandomTemplate, goods


def streams(*bodies):
    return [tokenise(parse_page(f"<div>{body}</div>").root.find(".//div")) for body in bodies]


def random_streams(seed):
    template = RandomTemplate(seed)
    return [tokenise(template.page(goods(number)).root) for number in range(4)]


def test_tokens_leave_out_scripts_comments_and_page_numbers():
    (tokens,) = streams('<p class="post-12 lead">a <!-- b --> c<script>d</script>e</p>')

    assert [token.key for token in tokens[1:-1]] == ["<p.lead>", "a", "c", "e", "</p>"]


def test_trinity_finds_repeated_and_optional_parts():
    tree = build_tree(
        streams(
            "<h1>Fan</h1><ul><li>a</li></ul>",
            "<h1>Iron</h1><ul><li>b</li><li>c</li></ul><s>9</s>",
            "<h1>Oven</h1><ul><li>d</li></ul><s>8</s>",
        )
    )

    expression = tree.expression({next(tree.captures()): "name"})

    assert expression.startswith("<div><h1>(?P<name>.*?)</h1><ul><li>")
    assert "(?:<s>(.*?)</s>)?" in expression
    listed = build_tree(streams("a<br>b", "c<br>d<br>e<br>f"))
    assert listed.expression({}) == "<div>(.*?)<br></br>(?:(.*?)<br></br>)*(.*?)</div>"


def test_a_value_marked_as_data_is_a_slot_although_it_never_changes():
    pages = streams("<b>5.00</b>", "<b>5.00</b>")
    data = {(0, 2), (1, 2)}

    assert not list(build_tree(pages).captures())
    assert build_tree(pages, data).expression({}) == "<div><b>(.*?)</b></div>"
    assert merge_trees(pages).schema() == ""
    assert merge_trees(pages, data).schema() == "b"


@given(st.lists(st.lists(st.sampled_from(["<hr>", "<b>x</b>", "y", "(z"]), max_size=6), max_size=4))
def test_trinitys_expression_matches_its_samples(bodies):
    pages = streams("", *map("".join, bodies))

    expression = build_tree(pages).expression({})

    assert all(re.fullmatch(expression, "".join(t.key for t in tokens)) for tokens in pages)


def test_merging_finds_options_and_sets_of_tuples():
    pages = streams(
        "<h1>Fan</h1><p>1</p><dt>a</dt><dd>b</dd>",
        "<h1>Iron</h1><s>3</s><p>2</p><dt>c</dt><dd>d</dd><dt>e</dt><dd>f</dd>",
    )

    assert merge_trees(pages).schema() == "<h1, (s)?, p, {<dt, dd>}>"


def test_merging_finds_nested_sets_and_choices():
    nested = streams("<h2>a</h2><p>b</p><p>c</p><h2>d</h2><p>e</p>")
    either = streams("<h1>a</h1><b>1</b>", "<h1>b</h1><i>2</i>")

    assert merge_trees(nested).schema() == "{<h2, {p}>}"
    assert merge_trees(either).schema() == "<h1, (b | i)>"


def test_the_rows_of_all_pages_tables_are_samples_of_one_set():
    row = "<tr><th>{}</th><td>{}</td></tr>".format
    pages = streams(f"<table>{row('a', 1)}{row('b', 2)}</table>", f"<table>{row('c', 3)}</table>")

    (rows,) = (pattern for pattern in merge_trees(pages).walk() if pattern.role is Role.SET)

    assert rows.schema() == "{<th, td>}"
    assert [nodes[0].token.element.text_content() for nodes in rows.occurrences] == [
        "a1",
        "b2",
        "c3",
    ]


@given(st.lists(st.lists(st.integers(0, 4), max_size=12).map(tuple), min_size=1, max_size=5))
def test_alignment_and_folding_keep_every_cell_in_order(columns):
    merged, rows = align(columns)

    for column, own in zip(columns, rows, strict=True):
        assert tuple(merged[row] for row in own) == column
        assert own == sorted(set(own))
    folded = sorted((row, entry.symbol) for entry in fold(merged) for row in entry.rows)
    assert folded == list(enumerate(merged))


@given(st.integers(0, 10**6))
def test_no_text_that_varies_is_taken_for_template(seed):
    pages = random_streams(seed)
    names = {goods(number).name for number in range(4)}

    captured = {
        token.key
        for capture in build_tree(pages).captures()
        for page, start, end in capture.texts
        for token in pages[page][start:end]
    }
    leaves = (pattern for pattern in merge_trees(pages).walk() if pattern.role is Role.DATA)
    merged = {
        n.token.key for leaf in leaves for (n,) in leaf.occurrences if n.token.kind is Kind.TEXT
    }

    assert names <= captured
    assert names <= merged


def test_deep_nesting_is_merged_without_overflow():
    pages = streams(*("<span>" * 900 + text for text in "ab"))

    assert "span" in merge_trees(pages).schema()
