"""Small feeds in each format."""


def rss(*items, prologue=""):
    body = "\n".join(f"<item>{item}</item>" for item in items)
    namespace = 'xmlns:g="http://base.google.com/ns/1.0"'
    feed = f"<rss {namespace}><channel>\n{body}</channel></rss>"
    return f'<?xml version="1.0"?>{prologue}{feed}'.encode()


def rss_item(id="k1", price="30.00 EUR", more="", title="Norvik K200 kettle", link=None):
    link = link or f"https://norvik.example/{id}"
    named = f"<g:id>{id}</g:id><title>{title}</title><link>{link}</link>"
    return f"{named}<g:price>{price}</g:price>{more}"


def shopify_product(handle="mug", prices=("8.00",), **variant_fields):
    sizes = ["Default Title"] if len(prices) == 1 else ["Small", "Large"]
    variants = [
        {"id": f"{handle}{n}", "option1": size, "price": price, "available": True, **variant_fields}
        for n, (size, price) in enumerate(zip(sizes, prices, strict=True))
    ]
    options = [{"name": "Size"}]
    return {"title": handle.title(), "handle": handle, "options": options, "variants": variants}


def store_product(id=7, origin="https://pots.example", **prices):
    usual = {"price": "1250", "regular_price": "1500", "sale_price": "1100", "price_range": None}
    return {
        "id": id,
        "name": f"Salt &amp; pepper set {id}",
        "permalink": f"{origin}/product/set-{id}/",
        "on_sale": True,
        "is_in_stock": True,
        "prices": usual | {"currency_code": "EUR", "currency_minor_unit": 2} | prices,
    }
