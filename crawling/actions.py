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
# Shops also sell bags and baskets, in folders that say that they hold goods.
_ALSO_GOODS = frozenset({"bag", "basket", "cart", "cesta", "carro", "panier", "cassa", "caisse"})
_SHELF = re.compile(r"(product)?([ck]ategor\w+|tag)|collections?")
_DEEDS = frozenset({"add", "remove", "delete", "buy", "buynow", "addproduct", "removeitem"})
_PHRASE = re.compile(
    r"add(to|2)(cart|basket|bag|wishlist|compare)|(cart|basket|wishlist|compare)(add|remove)(?![a-z])"
    r"|removefrom(cart|basket|wishlist)|indenwarenkorb|ajout(er)?(au)?panier|(anadir|agregar)alcarr"
    r"|aggiungialcarrello|inwinkelwagen|adicionaraocarrinho|dokoszyka"
    r"|^add(product|item)to|^(change|switch|set)(currency|language|tax(type|display|mode)?)$"
)
# Switching currency would change the prices on every later page; a token marks a guarded action.
_ACTION_PARAMETER = re.compile(r"(set|id|switch)?currency(code|id)?|\w*nonce|csrf\w*|formkey")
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


def _less_goods(segments: list[str]) -> list[str]:
    for place, segment in enumerate(segments):
        if _SHELF.fullmatch(_squeeze(segment)):
            rest = (word for word in segments[place:] if _squeeze(word) not in _ALSO_GOODS)
            return [*segments[:place], *rest]
    return segments


def _squeeze(word: str) -> str:
    return re.sub(r"[-_ +]", "", word.lower())
