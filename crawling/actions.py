"""Addresses that do something (a cart, an account, a vote) rather than show something."""

import re
from urllib.parse import unquote, urlsplit

from crawling.addresses import parameters_of

# A place counts only as a whole path segment, so that "/laundry-basket" stays a product.
_PLACES_BY_LANGUAGE = {
    "en": "cart basket bag shoppingcart shoppingbag shoppingbasket viewcart checkout account"
    " accounts myaccount customer login logout logon logoff signin signout signup register"
    " createaccount password lostpassword forgotpassword passwordrecovery authentication wishlist"
    " wishlists favorites favourites compare newsletter subscribe unsubscribe admin orders"
    " orderhistory vote setcurrency setlanguage",
    "de": "warenkorb einkaufswagen kasse konto meinkonto kundenkonto anmelden anmeldung abmelden"
    " registrieren merkzettel merkliste wunschliste wunschzettel vergleichen bestellung",
    "fr": "panier monpanier commande caisse compte moncompte connexion deconnexion déconnexion"
    " inscription favoris comparer",
    "es": "carrito cesta carro finalizarcompra pedido cuenta micuenta iniciarsesion cerrarsesion"
    " registro favoritos listadedeseos comparar",
    "it": "carrello cassa ordine ilmioaccount mioaccount accedi esci registrati preferiti"
    " listadesideri confronta",
    "nl": "winkelwagen winkelmand winkelmandje afrekenen bestellen mijnaccount inloggen uitloggen"
    " registreren verlanglijst vergelijken",
    "pt": "carrinho conta minhaconta entrar sair cadastro registar listadedesejos",
    "pl": "koszyk zamowienie zamówienie kasa mojekonto logowanie zaloguj wyloguj rejestracja"
    " ulubione schowek porownaj",
}
_PLACES = frozenset(" ".join(_PLACES_BY_LANGUAGE.values()).split())
# Shops also sell bags and baskets, and a brand may have any name.
_ALSO_GOODS = frozenset(
    {"bag", "basket", "cart", "cesta", "carro", "panier", "cassa", "caisse", "kasa"}
)
_SHELF = re.compile(r"(product)?([ck]ategor\w+|tag)|collections?|products?")
_BRANDS = re.compile(r"(product)?(brands?|manufacturers?|vendors?|mar[ck]as?|marken?|marques?)")
_SLUG = re.compile(r"[^\W_]+([-_][^\W_]+)+")
_CHANGE = re.compile(r"(add|remove|delete|update|change|clear|empty|apply|set|edit|item)[-_]")
_DEEDS = frozenset({"add", "remove", "delete", "buy", "buynow", "addproduct", "removeitem"})
_PHRASE = re.compile(
    r"add(to|2)(cart|basket|bag|wishlist|compare)|(cart|basket|wishlist|compare)(add|remove)(?![a-z])"
    r"|removefrom(cart|basket|wishlist)|indenwarenkorb|ajout(er)?(au)?panier|(anadir|agregar)alcarr"
    r"|aggiungialcarrello|inwinkelwagen|adicionaraocarrinho|dokoszyka"
    r"|^add(product|item)to|^(change|switch|set)(currency|language|tax(type|display|mode)?)$"
)
# A token marks a guarded action.
_ACTION_PARAMETER = re.compile(r"(set|submit|switch)currency(code|id)?|\w*nonce|csrf\w*|formkey")
_CURRENCY_PARAMETER = re.compile(r"(id)?currency(code|id)?")
# Parameters whose value says which part of a site runs, as a path does elsewhere.
ROUTING_PARAMETERS = (
    "route", "r", "action", "act", "do", "op", "cmd", "task", "controller", "view", "dispatch",
    "module", "mode", "page", "main_page",
)  # fmt: skip


def is_action(url: str, folder: str = "/") -> bool:
    """Whether requesting this could change a cart or an account. `folder` is the shop's own."""
    words = unquote(urlsplit(url).path.removeprefix(folder)).split("/")
    words = _less_goods([word.partition(".")[0] for word in words])
    for name, value in parameters_of(url):
        plain = _squeeze(name)
        if plain in _DEEDS or _PHRASE.search(plain) or _ACTION_PARAMETER.fullmatch(plain):
            return True
        if name.lower() in ROUTING_PARAMETERS:
            words += re.split(r"[/.]", value)
        elif not value:
            words.append(name)
    return any(
        word in _PLACES or word in _DEEDS or _PHRASE.search(word) for word in map(_squeeze, words)
    )


def asked_currency(url: str) -> str | None:
    """The currency that an address asks for, as in `?currency=GBP`."""
    pairs = parameters_of(url)
    return next((v for name, v in pairs if _CURRENCY_PARAMETER.fullmatch(_squeeze(name))), None)


def _less_goods(segments: list[str]) -> list[str]:
    """The path without the segments that name a brand or a kind of goods."""
    kept, is_on_shelf = [], False
    for previous, segment, following in zip(
        ["", *segments], segments, [*segments[1:], ""], strict=False
    ):
        word = _squeeze(segment)
        holds_product = (
            word != "cart" and _SLUG.fullmatch(following) and not _CHANGE.match(following)
        )
        is_goods = word in _ALSO_GOODS and (is_on_shelf or holds_product)
        if not (is_goods or _BRANDS.fullmatch(_squeeze(previous))):
            kept.append(segment)
        is_on_shelf |= bool(_SHELF.fullmatch(word) or _BRANDS.fullmatch(word))
    return kept


def _squeeze(word: str) -> str:
    return re.sub(r"[-_ +]", "", word.lower())
