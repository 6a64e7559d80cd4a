from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.forms import entries
from extraction.page import parse_page

SHOP = "https://norvik.example/"


def page(html):
    return parse_page(f"<title>Norvik shop</title>{html}", SHOP)


def addresses(searches):
    return [search.request("red jug")[0].removeprefix(SHOP) for search in searches]


def test_a_form_is_sent_with_its_hidden_fields_and_defaults():
    form = """<form id="f" action="/search?dropped=1"><input type="hidden" name="in" value="a&b">
      <select name="range"><option value="all">All<option value="jugs">Jugs</select>
      <input type="checkbox" name="stocked" checked><input type="checkbox" name="used">
      <input name="off" value="1" disabled><input name="q" value="Search here">
      <button name="go" value="1">Search</button><button name="lucky">Surprise me</button></form>
      <input type="hidden" form="f" name="v" value="2">"""

    assert addresses(entries.form_searches(page(form))) == [
        "search?in=a%26b&range=all&stocked=on&q=red+jug&go=1&v=2"
    ]


def test_a_post_form_keeps_its_address_and_token():
    form = """<form method="POST" action="/?do=search"><input type="hidden" name="token" value="t">
      <input type="search" name="words"><button>Search</button></form>"""
    [search] = entries.form_searches(page(form))

    assert search.request("jug") == (f"{SHOP}?do=search", (("token", "t"), ("words", "jug")))


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_query_stays_one_parameter(query):
    [search] = entries.form_searches(page('<form action="/search"><input name="q"></form>'))

    assert parse_qsl(urlsplit(search.request(query)[0]).query) == [("q", query)]


def test_a_query_is_spelled_in_the_pages_encoding():
    [search] = entries.form_searches(page('<form action="/search"><input name="q"></form>'))

    assert search.request("Löffel", "cp1252")[0].endswith("q=L%F6ffel")


@pytest.mark.parametrize(
    "more",
    ['<input type="password" name="p">', "<button>Add to cart</button>", "<input name=email>"],
)
def test_a_search_form_that_could_do_something_else_is_never_sent(more):
    form = f'<form method="post" action="/search"><input name="q"><button>Search</button>{more}'

    assert entries.form_searches(page(form)) == []


def test_a_search_action_gives_the_address():
    block = r"""<script type="application/ld+json">{"potentialAction": {"@type": "SearchAction",
      "target": {"urlTemplate": "https:\/\/norvik.example\/find\/{words}"}}}</script>"""

    assert addresses(entries.declared_searches(page(block))) == ["find/red%20jug"]


def test_an_opensearch_description_gives_the_address_of_its_html_results():
    description = b"""<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
      <Url type="application/x-suggestions+json" template="/suggest?q={searchTerms}"/>
      <Url type="text/html" template="/s?q={searchTerms}&amp;p={startPage?}"/>
      </OpenSearchDescription>"""

    assert addresses(entries.opensearch_searches(description, SHOP)) == ["s?q=red+jug&p="]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("location = '/find?words=' + encodeURIComponent(box.value)", ["find?words=red+jug"]),
        ("go(`/search?q=${text}`)", ["search?q=red+jug"]),
        (
            "var to = 'main.php?do=search'; if (text) { to += '&words=' + text; to += '&n=' + n }",
            ["main.php?do=search&words=red+jug"],
        ),
        ("fetch('/basket/put?q=' + count)", []),
    ],
)
def test_a_box_without_a_form_is_followed_through_its_script(script, expected):
    home = page('<input name="words" placeholder="Search">')

    assert addresses(entries.script_searches(home, script)) == expected
