import re

import requests


def test_a_link_with_an_affiliate_tag_leads_to_the_same_page(shops):
    for shop in shops:
        links = re.findall(r'href="/([^"]+)"', requests.get(shop.url).text)
        pages = {link: page.text for link in links if (page := requests.get(shop.url + link)).ok}

        assert pages
        for link, page in pages.items():
            assert requests.get(shop.url + link, params={"tag": "ours"}).text == page
