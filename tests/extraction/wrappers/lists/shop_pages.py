"""Small invented listings and review pages."""

from extraction.page import parse_page

MENU = "".join(f'<li><a href="/aisle/{n}">Aisle {n}</a></li>' for n in range(30))
GOODS = ["Copper Kettle", "Linen Apron XL", "Walnut Salad Bowl", "Steel Whisk Set", "Clay Teapot"]


def card(number, price=None, extra="", name=None):
    name = name or f"{GOODS[number % len(GOODS)]} {number}"
    price = f"£{10 + number}.50" if price is None else price
    return (
        f'<li class="card"><a href="/p/{number}"><img src="/{number}.jpg" alt=""></a>'
        f'<h3><a href="/p/{number}">{name}</a></h3><div>{price}</div>{extra}'
        f'<a href="/?add-to-cart={number}">Add to cart</a></li>'
    )


def cards(numbers):
    return "".join(map(card, numbers))


def page(content, title="Kitchen", before="", after="", path="/kitchen"):
    return parse_page(
        f"<html><title>{title} | Corner Shop</title><body><nav><ul>{MENU}</ul></nav>{before}"
        f"<main><h1>{title}</h1>{content}</main>{after}</body></html>",
        f"https://corner.example.co.uk{path}",
    )


def listing(records, **parts):
    return page(f'<ul class="goods">{records}</ul>', **parts)


def review(author, text, rating="4 out of 5", day="3 May 2024", extra=""):
    return (
        f"<article><b>{author}</b><div>{rating}</div><div>{day}</div><p>{text}</p>{extra}</article>"
    )
