"""Pages that show a product again must not make a second offer, nor cost many requests."""

import pytest

from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, prices, register

pytestmark = pytest.mark.django_db


class Bilingual(Storefront):
    def render(self, path, query):
        html = super().render(path.removeprefix("/nl"), query)
        if html and path.startswith("/nl/"):
            html = html.replace('lang="en-GB"', 'lang="nl"').replace('href="/', 'href="/nl/')
            return html.replace("Kettle K", "Waterkoker K").replace("Lamp K", "Verlichting K")
        return html and html.replace("<header>", f'<header><a href="/nl{path}">Nederlands</a>')


class WithSidePages(Storefront):
    """Each product links to a page that repeats its box, with a longer name and no code."""

    folder = "print"

    def product(self, item):
        link = f'<a href="/{self.folder}/{item.number}/view">More</a></article>'
        return super().product(item).replace("</article>", link)

    def render(self, path, query):
        if not path.endswith("/view"):
            return super().render(path, query)
        item = self.items[int(path.split("/")[2]) - 1]
        box = f"""<h1>{item.name} [{item.number}]</h1><p class="price">£{item.price}</p>
<p>In stock</p><button>Add to basket</button><a href="/item/{item.slug}">Back</a>"""
        return self.frame(item.name, box)


def test_one_language_is_crawled():
    with Bilingual() as site:
        crawl(shop := register(site))
    assert prices(shop) == site.prices
    assert len(site.asked_for("/nl/")) <= 2


@pytest.mark.parametrize(("folder", "most_requests"), [("print", 7), ("review", 0)])
def test_side_pages_make_no_offers(folder, most_requests):
    with WithSidePages(size=24) as site:
        site.folder = folder
        crawl(shop := register(site))
    assert prices(shop) == site.prices
    assert len(site.asked_for("/view")) <= most_requests
