import pytest

from extraction.page import parse_page
from extraction.shop_identity import read_shop_identity

MARKUP = '<script type="application/ld+json">{}</script>'.format


def identity(html):
    return read_shop_identity(parse_page(html, "https://www.beanandco.example/"))


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ('<meta property="og:site_name" content="Roastery | Fresh coffee">', "Roastery"),
        ("<title>Buy coffee online – Bean &amp; Co.</title>", "Bean & Co."),
        (MARKUP('{"@type": "OnlineStore", "name": "Roastery"}'), "Roastery"),
        ('<title>Home - Roastery</title><a href="/"><img alt="Roastery logo"></a>', "Roastery"),
        ('<title>Home</title><nav><a href="/">Home</a></nav>', None),
        ("<title>Home | Roastery</title><p>© 2019–2026 Roastery Ltd", "Roastery"),
        ("<title>Fresh coffee, delivered</title>", None),
        (MARKUP('{"@type": "Product", "brand": {"@type": "Organization", "name": "Lux"}}'), None),
    ],
)
def test_the_name_is_the_shops_own_or_none(html, name):
    assert identity(html).name == name


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ('<link rel="apple-touch-icon" href="/t.png"><a href="/"><img src="/l.png"></a>', "t.png"),
        (MARKUP('{"@type": "Organization", "logo": {"name": "x", "url": "/o.png"}}'), "o.png"),
        ('<link rel="apple-touch-icon" href="/t.svg"><a href="/"><img src="/l.png"></a>', "l.png"),
        ('<a href="/"><img src="/logo_white.png"></a>', None),
        ('<a href="/pay"><img src="/visa-logo.png"></a>', None),
        ('<a href="/"><img src="javascript:alert(1)"></a>', None),
    ],
)
def test_the_logo_is_a_picture_that_we_can_copy(html, path):
    assert identity(html).logo_url == (path and f"https://www.beanandco.example/{path}")
