"""Small invented pages for the reader's tests."""

import json

from extraction.page import parse_page
from extraction.reading import read_page

NAME = "Velmora K2"
URL = "https://shop.example/p/velmora-k2"
BUY = {
    "en": "Add to basket",
    "de": "In den Warenkorb",
    "fr": "Ajouter au panier",
    "es": "Añadir al carrito",
    "it": "Aggiungi al carrello",
    "nl": "In winkelwagen",
    "pt": "Adicionar ao carrinho",
    "pl": "Do koszyka",
}


def html_page(body, *, lang="en", head="", title=f"{NAME} | Tarn Stores"):
    return (
        f'<!doctype html>\n<html lang="{lang}">\n<head><meta charset="utf-8">\n'
        f"<title>{title}</title>{head}</head>\n"
        f'<body><header><a href="/">Tarn Stores</a></header>\n{body}\n</body></html>'
    )


def product_html(box, *, lang="en", head="", before="", after="", button=True):
    buy = f"<button>{BUY.get(lang[:2], BUY['en'])}</button>" if button else ""
    return html_page(
        f"{before}<main><h1>{NAME}</h1>\n{box}{buy}</main>{after}", lang=lang, head=head
    )


def lines(*texts):
    return "".join(f"<div>{text}</div>" for text in texts)


def read(html, url=URL, **options):
    return read_page(parse_page(html, url), **options)


def read_product(box, *, url=URL, **parts):
    return read(product_html(box, **parts), url)


def json_ld(data):
    block = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{block}</script>'


def offer(price, currency="EUR", **more):
    return {"@type": "Offer", "price": price, "priceCurrency": currency, **more}


def product(offers, name=NAME, **more):
    return {"@type": "Product", "name": name, "offers": offers, **more}


def teasers(*prices, heading=""):
    cards = "".join(
        f'<li><a href="/p/other-{number}">Other thing {number}</a> '
        f'<span class="price">{price}</span>'
        " <span>In stock</span> <button>Add to basket</button></li>"
        for number, price in enumerate(prices)
    )
    return f"<section>{heading and f'<h2>{heading}</h2>'}<ul>{cards}</ul></section>"
