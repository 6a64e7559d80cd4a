"""Product pages in the ways that shops state variants."""

import json

from extraction.page import parse_page
from extraction.reading import read_page
from extraction.variants import with_variants

URL = "https://fern.example/products/fern-oil"


def product_page(body="", price="£18.00", name="Fern Oil", under_title="", after=""):
    return f"""<html lang="en-GB"><title>{name}</title><main><h1>{name}</h1>{under_title}
        <p class="price">{price}</p><form action="/cart">{body}<button>Add to cart</button></form>
        </main>{after}</html>"""


def script(value, before="var product = "):
    return f"<script>{before}{json.dumps(value)};</script>"


def select(label, choices, name="choice"):
    """`choices` are texts, or a mapping from the values that are sent to texts."""
    pairs = choices.items() if isinstance(choices, dict) else zip(choices, choices, strict=True)
    options = "".join(f'<option value="{value}">{text}</option>' for value, text in pairs)
    return f'<div><label>{label}</label><select name="{name}">{options}</select></div>'


def shopify_product(prices, title="Fern Oil", handle="fern-oil", first_id=101, sold_out=()):
    variants = [
        {"id": number, "option1": size, "price": cents, "available": size not in sold_out}
        for number, (size, cents) in enumerate(prices.items(), first_id)
    ]
    return {"title": title, "handle": handle, "options": ["Size"], "variants": variants}


def read(html, url=URL, **options):
    page = parse_page(html, url)
    return with_variants(page, read_page(page, **options), **options)


def prices(html):
    return {" / ".join(v.options.values()): f"{v.price:.2f}" for v in read(html).variants}
