"""Made-up listing records with known values, for the kinds of price that real samples lack."""

import random
from decimal import Decimal
from typing import NamedTuple

_BRANDS = ("Norvik", "Halden Works", "Oso", "Brightmoor", "Tamsin & Co")
_GOODS = ("Kettle", "Desk Lamp", "Trail Shoes", "Espresso Grinder", "Wool Blanket", "Monitor")
_TRAITS = ("", "", "XR-200", "2 Pack", "Stainless Steel 1.7 L", "with Stand and Case, Slate Grey")

# {name} may be a link; {link} always is.
_HEADS = (
    '<a href="{url}">{picture}</a><h3 class="title">{link}</h3>',
    '<a href="{url}">{picture}<h2>{name}</h2></a>',
    '<a href="{url}">{picture}</a><div class="name">{link}</div><p class="desc">{prose}</p>',
    '<a href="{url}">{picture}</a><a class="brand" href="/maker">{brand}</a><div>{link}</div>',
    '<a href="{url}"><span class="badge">New</span>{picture}<span class="brand">{brand}</span>'
    '<span class="product-name">{name}</span></a>',
    '{picture}<h4>{name}</h4><p>{prose}</p><a class="btn" href="{url}">View details</a>',
    '<a href="{url}">{picture}</a><p class="name">{name}</p><p>Item no. {code}</p>',
    '<div class="category"><a href="/home-goods">Home and garden</a></div><h3>{link}</h3>',
    '{link}<br><a href="{url}#reviews">{code} reviews</a>',
    '<a href="{url}">{picture}</a><h3>{link}</h3><a class="desc" href="{url}">{prose}</a>',
)
_PRICES = (
    '<span class="price">{price}</span>',
    "<b>{price}</b>",
    "{price} for the pair",
    "Our price: {price}",
    '<span class="price">From {price}</span>',
    '<span class="price">{price} – {higher}</span>',
    '<span class="regular-price">{price}</span>',
    "Regular price {price}",
    "{price} inc. VAT <small>({net} ex. VAT)</small>",
    "<span>{net} ex VAT</span> <span>{price} inc VAT</span>",
    "<span>{net}</span> <span>({price} incl. VAT)</span>",
    '<p class="price">{price} <span>Ex Tax: {net}</span></p>',
    "{price} excl. VAT",
    '<span class="price">{price}</span><span class="hidden">{higher}</span>',
    '<span style="display:none">{lower}</span><span class="price">{price}</span>',
    '<del>{old}</del> <ins class="price">{price}</ins>',
    "<span>{price}</span> <s>{old}</s>",
    "Was {old} Now {price}",
    '<span class="price-new">{price}</span> <span class="price-old">{old}</span>',
    '<span class="price-new">{price}</span> <span class="price-old">{old}</span>'
    " <span>Ex Tax: {net}</span>",
    '<span class="regular-price">{old}</span><span class="special-price">{price}</span>',
    '<p>List price: {old}</p><p class="price">{price}</p>',
    "<p>{price}</p><p>RRP {old}</p><p>You save {saved}</p>",
    "<span>{old}</span> <span>{price}</span>",
    "<span>{price}</span> <span>{old}</span>",
    "<span>{price}</span> <span>{old}</span> <span>{saved}</span>",
    "<span>Regular price {old}</span> <span>Sale price {price}</span>",
    "<p>Regular price {price}</p><p>Regular price <s>{old}</s> Sale price {price}</p>",
    "<del>{old}</del><span>Original price was: {old}.</span><ins>{price}</ins>"
    "<span>Current price is: {price}.</span>",
    "<del>{old}</del><span>Original price was: {old}.</span><ins>{price}</ins>"
    "<span>Current price is: {price}.</span> <small>inc. VAT ({net} ex. VAT)</small>",
    "",
    "<s>{higher}</s>",
    "<p>RRP {higher}</p><p>See price in basket</p>",
)
_EXTRAS = (
    "<p>or {small} per month</p>",
    "<p>4 payments of {quarter}</p>",
    "<p>4x {quarter}</p>",
    '<p class="installment">{quarter}</p>',
    "<p>({small} / kg)</p>",
    "<p>{higher} / kg</p>",
    '<p class="unit-price">{small}</p>',
    "<p>+ {small} shipping</p>",
    "<p>Delivery: {small}</p>",
    '<p class="shipping">{small}</p>',
    "<p>Free delivery on orders over {higher}</p>",
    "<p>Free shipping over {lower}</p>",
    "<p>Save {small}</p>",
    "<p>{small} off</p>",
    '<p class="savings">{small}</p>',
    "<p>-{small}</p>",
    "<p>Members: {lower}</p>",
    "<p>{lower} with coupon</p>",
    '<p class="club-price">{lower}</p>',
    "<p>Used from {lower}</p>",
    "<p>Warranty {small}</p>",
    "<p>{prose} It is worth far more than the {lower} model that it replaces this year.</p>",
)
# These say something only beside a plain price.
_RIVALS = (
    '<p><a href="/sellers">5 offers from {lower}</a></p>',
    "<p>{tiny}</p>",
    "<p>US${code}.50</p>",
    "<p>or {lower} by bank transfer</p>",
)
_PROSE = "A sturdy everyday choice, made to last and easy to clean, that suits any home or office."


class MadeUp(NamedTuple):
    html: str
    name: str
    price: Decimal | None
    old_price: Decimal | None


def made_up_record(chance: random.Random) -> MadeUp:
    brand = chance.choice(_BRANDS)
    name = " ".join(f"{chance.choice([brand, ''])} {chance.choice(_GOODS)}".split())
    name = f"{name} {chance.choice(_TRAITS)}".strip()
    code = chance.randrange(10, 999)
    url = chance.choice([f"/p/{code}", "/" + name.lower().replace(" ", "-")])
    picture = f'<img src="/{code}.jpg" alt="{chance.choice([name, "", "Product picture"])}">'
    price = Decimal(chance.randrange(900, 90_000)) / 100
    old = round(price * Decimal(chance.uniform(1.05, 2.2)), 2)
    shares = {"price": 1, "net": 1 / 1.2, "higher": 1.4, "lower": 0.85, "quarter": 0.25}
    shares |= {"small": chance.uniform(0.03, 0.3), "tiny": 0.02}
    amounts = {key: price * Decimal(share) for key, share in shares.items()}
    amounts |= {"old": old, "saved": old - price}
    prices = chance.choice(_PRICES)
    extras = _EXTRAS + _RIVALS * (prices in _PRICES[:4])
    parts = [f"<div>{prices}</div>", *chance.sample(extras, chance.choice([0, 0, 1, 1, 2]))]
    if chance.random() < 0.3 and not set(parts) & set(_RIVALS):
        chance.shuffle(parts)
    html = f"<li>{chance.choice(_HEADS)}{''.join(parts)}<button>Add to cart</button></li>".format(
        **{key: f"£{amount:,.2f}" for key, amount in amounts.items()},
        name=name,
        brand=brand,
        url=url,
        picture=picture,
        code=code,
        link=f'<a href="{url}">{name}</a>',
        prose=_PROSE,
    )
    return MadeUp(
        html, name, price if "{price}" in prices else None, old if "{old}" in prices else None
    )
