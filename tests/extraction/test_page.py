import pytest

from extraction.page import MAX_PAGE_BYTES, MAX_PAGE_DEPTH, PageRefused, parse_page


def test_a_page_past_the_size_limit_is_refused():
    with pytest.raises(PageRefused, match="larger than the limit"):
        parse_page(b"x" * (MAX_PAGE_BYTES + 1))


@pytest.mark.parametrize("depth", [MAX_PAGE_DEPTH, 100 * MAX_PAGE_DEPTH])
def test_a_page_past_the_nesting_limit_is_refused(depth):
    with pytest.raises(PageRefused, match="deeper than the limit"):
        parse_page("<div>" * depth)


def test_a_large_page_with_a_crowded_tag_is_refused():
    with pytest.raises(PageRefused, match="attributes"):
        parse_page("<p " + " ".join(f"a{number}='>'" for number in range(50_000)) + ">")


def test_text_just_within_the_nesting_limit_is_kept():
    assert parse_page("<div>" * (MAX_PAGE_DEPTH - 2) + "deep").flow.text.strip() == "deep"


def test_links_are_absolute_and_lead_to_web_pages():
    page = parse_page(
        '<base href="/shop/"><link rel=next href="?page=2"><link rel=stylesheet href=a.css>'
        '<a href="pans" rel="NoFollow">Frying <b>pans</b></a>'
        '<a href="mailto:a@shop.example">Mail</a><a href="http://[broken">x</a><a>y</a>',
        "https://shop.example/",
    )

    assert [(link.url, link.text, link.rel) for link in page.links] == [
        ("https://shop.example/shop/?page=2", "", {"next"}),
        ("https://shop.example/shop/pans", "Frying pans", {"nofollow"}),
    ]


def test_an_elements_text_is_as_a_browser_prints_it():
    page = parse_page("<div><b>i</b>Pan<!-- x -->s <script>no()</script><p>two\r\n lines</p></div>")

    assert page.flow.text_of(page.root.find(".//div")) == "iPans two lines"


def test_text_after_a_stray_end_of_the_page_is_kept():
    page = parse_page("<html><body><p>menu</p></body></html><p>price</p>")

    assert page.flow.text.split() == ["menu", "price"]


def test_an_icons_title_is_not_the_pages():
    assert parse_page("<svg><title>Cart</title></svg><title>Pans</title>").title == "Pans"
