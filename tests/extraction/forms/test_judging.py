import pytest

from extraction.forms.controls import find_forms
from extraction.forms.judging import judge
from extraction.page import parse_page


def verdict(form, title="", **context):
    page = parse_page(f"<title>{title}</title>{form}", "https://norvik.example/")
    return judge(find_forms(page)[0], **context)


@pytest.mark.parametrize(
    ("form", "searchable"),
    [
        ('<form action="/search"><input name="q"><button>Go</button></form>', True),
        (
            '<form method="post"><input name="fraza" placeholder="Szukaj"><button>Szukaj</button>',
            True,
        ),
        ('<form method="post"><input name="user"><input type="password" name="pw"></form>', False),
        ('<form action="/newsletter"><input name="email"><button>Subscribe</button></form>', False),
        ('<form method="post"><input name="qty"><button>Add to cart</button></form>', False),
    ],
)
def test_search_forms_are_told_from_others(form, searchable):
    assert verdict(form).searchable is searchable


@pytest.mark.parametrize(
    ("title", "prompt", "shopping"),
    [
        ("Norvik shop: buy kettles at low prices", "Search products", True),
        ("Norvik sklep internetowy", "Szukaj produktów", True),
        ("Tea drinkers' forum", "Search topics", False),
    ],
)
def test_searches_for_goods_are_told_from_other_searches(title, prompt, shopping):
    assert verdict(f'<form><input name="q" placeholder="{prompt}">', title).shopping is shopping


def test_on_a_selling_page_a_search_is_for_goods_unless_it_says_otherwise():
    bare = '<form action="/search"><input name="q"></form>'
    blog = '<form action="/blog/search"><input name="q" placeholder="Search the blog"></form>'

    assert not verdict(bare).shopping
    assert verdict(bare, on_selling_page=True).shopping
    assert not verdict(blog, on_selling_page=True).shopping


@pytest.mark.parametrize(
    ("controls", "field"),
    [
        ('<input name="city"><input name="what"><input name="keywords">', "keywords"),
        ('<input type="hidden" name="q"><input name="what">', "what"),
        ('<input name="price_min"><select name="sort"></select>', None),
    ],
)
def test_the_query_field_is_the_likeliest_text_box(controls, field):
    assert verdict(f"<form>{controls}</form>").query_field == field
