import pytest

from extraction.page import parse_page
from extraction.reading import is_block_page
from extraction.values import PageKind, Reading
from tests.extraction.reading.shop_pages import (
    NAME,
    URL,
    html_page,
    json_ld,
    offer,
    product,
    product_html,
    read,
    read_product,
    teasers,
)

FEATURED = json_ld(product(offer("27.00"), "Other thing 0"))


def titled(heading, body, **parts):
    return html_page(f"<main><h1>{heading}</h1>{body}</main>", **{"title": heading, **parts})


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("Access Denied", "<p>You don't have permission. Reference 18.20</p>"),
        ("Tarn Stores", "<p>Please verify you are a human to continue.</p>"),
        ("Einen Augenblick", "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>"),
        ("Un instant", "<p>Nous vérifions votre navigateur.</p>"),
        ("Espera", "<p>Hemos detectado actividad sospechosa en tu red.</p>"),
        ("Chwileczkę", "<p>Potwierdź, że nie jesteś robotem.</p>"),
        ("…", '<iframe src="https://guard.example/captcha?id=4"></iframe>'),
    ],
)
def test_a_block_page_gives_nothing(heading, body):
    assert is_block_page(parse_page(titled(heading, body)))
    assert read(titled(heading, body)) == Reading(PageKind.BLOCKED, URL)


def test_a_product_with_a_captcha_on_its_review_form_is_no_block_page():
    page = product_html("<p>£20.00</p><label>Captcha <input></label>")

    assert read(page).price == 20


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("404", ""),
        ("Oops!", "<p>We can't find that page.</p>"),
        ("Hoppla", "<p>Diese Seite wurde leider nicht gefunden.</p>"),
        ("Page introuvable", ""),
        ("Vaya", "<p>La página que buscas ya no existe.</p>"),
        ("Pagina non trovata", ""),
        ("Oeps", "<p>Deze pagina bestaat niet meer.</p>"),
        ("Página não encontrada", ""),
        ("Nie znaleziono strony", ""),
    ],
)
def test_a_not_found_page_gives_nothing_whatever_amounts_it_shows(heading, body):
    page = titled(heading, f"{body}<p>Gift set <b>£19.00</b></p><button>Add to basket</button>")

    assert read(page) == Reading(PageKind.NOT_FOUND, URL)


@pytest.mark.parametrize(
    "name",
    ["Wrong Turn DVD", "Dead End", "404 Not Found Mug", "Jigsaw Puzzle", "Forbidden Island"],
)
@pytest.mark.parametrize("rest", ["<button>Add to basket</button>", "<p>Out of stock</p>"])
def test_words_in_a_name_do_not_make_an_error_page(name, rest):
    url = f"https://shop.example/p/{name.lower().replace(' ', '-')}"

    assert read(titled(name, f"<p>£20.00</p>{rest}"), url).price == 20


def test_a_product_may_be_called_404():
    assert read(product_html("<p>£20.00</p>").replace(NAME, "Roadster 404")).price == 20


@pytest.mark.parametrize(
    ("url", "heading", "head"),
    [
        ("https://shop.example/?utm_source=x", "Tarn Stores", ""),
        (URL, "Tarn Stores", '<link rel="canonical" href="/de/">'),
        (URL, "Tarn Stores", '<meta property="og:url" content="https://shop.example">'),
        (URL, "Bienvenue chez Tarn", ""),
    ],
)
def test_a_home_page_has_no_offer_even_with_a_featured_product(url, heading, head):
    featured = "<h2>Other thing 0</h2><p>27,00 €</p><button>Add to basket</button>"
    page = titled(heading, featured, head=head + FEATURED, title="Tarn Stores")

    assert read(page, url) == Reading(PageKind.HOME, url)


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (teasers("£10.00", "£12.00", "£14.00"), ""),
        ("<p>Sort by: price</p>" + teasers("£10.00"), ""),
        ("<p class=price>£10 – £500</p><p>In stock (3)</p>" + teasers("£10", "£12", "£500"), ""),
        (teasers("27,00 €", "12,00 €"), FEATURED),
        (teasers("£10", "£12").replace("li>", "div>"), ""),
        ("<div><img src=a.png><a href=/p/1>Steel kettle</a><p>£10</p><p>In stock</p></div>", ""),
        (
            teasers("£10", "£12"),
            json_ld(product({"@type": "AggregateOffer", "lowPrice": 10}, "Kettles")),
        ),
    ],
)
def test_a_listing_is_not_a_product(body, head):
    assert read(titled("Kettles", body, head=head)) == Reading(PageKind.LISTING, URL)


@pytest.mark.parametrize(
    ("heading", "body", "head"),
    [
        ("Our kettle test", "<p>The winner costs £49.00, and is available in most shops.</p>", ""),
        ("Kettles we like", "<p>Price: £49.00</p>", json_ld({"@type": "BlogPosting"})),
        ("Delivery", "<table><tr><td>Standard<td>£3.95<tr><td>Next day<td>£6.95</table>", ""),
        ("Your basket", "<p>Total</p><p class=price>£49.00</p><button>Buy now</button>", ""),
        ("About us", "<p>Founded in 1999.</p>", ""),
    ],
)
def test_articles_and_service_pages_are_not_products(heading, body, head):
    assert read(titled(heading, body, head=head)) == Reading(PageKind.OTHER, URL)


def test_a_product_among_many_teasers_is_still_a_product():
    reading = read_product("<p>£20.00</p>", after=teasers(*[f"£{n}.00" for n in range(1, 15)]))

    assert (reading.kind, reading.price) == (PageKind.PRODUCT, 20)


@pytest.mark.parametrize("prices", [("£10", "£12", "£14"), ("£10",)])
def test_a_listing_without_a_heading_is_not_its_first_product(prices):
    cards = teasers(*prices).replace("<a ", "<h2><a ").replace("</a>", "</a></h2>")
    page = html_page(f"<main><p>Sort by: price</p>{cards}</main>", title="Other thing 0 | Tarn")

    assert read(page).kind is PageKind.LISTING


def test_a_listing_may_stand_in_a_column_named_after_the_side_bar():
    body = f'<p>Sort by: price</p><div class="sidebar-left">{teasers("£10", "£12")}</div>'

    assert read(titled("Kettles", body)).kind is PageKind.LISTING


@pytest.mark.parametrize("heading", ["", "Related products"])
def test_a_product_without_a_button_is_not_taken_for_its_related_items(heading):
    others = teasers("£10", "£12", heading=heading)

    assert read_product("<p class=price>£20.00</p>" + others, button=False).price == 20
