"""Currency signs, and the locale that says which currency a shared sign means."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.parse import urlsplit

from babel import Locale as BabelLocale
from babel import UnknownLocaleError
from babel.core import get_global
from babel.localedata import exists
from babel.numbers import get_currency_name, get_decimal_symbol
from lxml import etree

from extraction.page import Page

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN CLP COP ARS UYU BRL DOP JMD TTD FJD NAD"
_CROWNS = "SEK NOK DKK ISK"
_RUPEES = "INR PKR LKR NPR MUR"
# Each sign's currencies, the likeliest first. Babel knows one sign a currency; shops use more.
_SIGN_TABLE = f"""
    $={_DOLLARS}, US$=USD, US $=USD, U$S=USD, $US=USD, C$=CAD NIO, C $=CAD, CA$=CAD, CDN$=CAD,
    $CA=CAD, $ CA=CAD, A$=AUD, AU$=AUD, AU $=AUD, NZ$=NZD, S$=SGD, HK$=HKD, NT$=TWD, MX$=MXN,
    R$=BRL, RD$=DOP, $U=UYU, K.D=KWD, B.D=BHD, R.O=OMR, €=EUR, euro=EUR, euros=EUR, eur=EUR,
    £=GBP EGP, E£=EGP, ¥=JPY CNY, ￥=JPY CNY, 円=JPY, 元=CNY TWD, ₩=KRW, 원=KRW, ₹=INR,
    Rs={_RUPEES},
    ₨={_RUPEES}, kr={_CROWNS}, dkr=DKK, :-={_CROWNS}, zł=PLN, zl=PLN, Kč=CZK, Ft=HUF, lei=RON MDL,
    лв=BGN, ₽=RUB, руб=RUB BYN, р=RUB BYN, рублей=RUB, ₴=UAH, грн=UAH, ₸=KZT, тг=KZT, тенге=KZT,
    ₺=TRY, TL=TRY, ₪=ILS, ฿=THB, บาท=THB, ₫=VND, đ=VND, VNĐ=VND, ₱=PHP, Php=PHP, Rp=IDR, RM=MYR,
    ₦=NGN, KSh=KES, kn=HRK, Kn=HRK, din=RSD, дин=RSD, ден=MKD, Fr=CHF, SFr=CHF, S/=PEN, ₾=GEL,
    ₼=AZN, ֏=AMD, ৳=BDT, Tk=BDT, ₡=CRC, ₲=PYG, KD=KWD, د.ك=KWD, BD=BHD, د.ب=BHD, JD=JOD, د.أ=JOD,
    د.ا=JOD, ر.ع=OMR, DT=TND, د.ت=TND, د.إ=AED, Dhs=AED MAD, DH=MAD, ر.س=SAR, ريال=SAR QAR IRR,
    ج.م=EGP, جنيه=EGP, R=ZAR, KM=BAM, SR=SAR, QR=QAR, LE=EGP, Kc=CZK, درهم=AED MAD, ر.ق=QAR,
    сом=KGS, сум=UZS, ש״ח=ILS, ש"ח=ILS
"""
SIGNS = {
    sign.strip(): tuple(codes.split())
    for sign, _, codes in (entry.partition("=") for entry in _SIGN_TABLE.split(","))
}
# These are also words, units or parts of model codes, so they count only in their own country.
_LOCAL_SIGNS = frozenset(
    "R S/ :- KM SR QR LE BD JD DT DH KD RM TL Fr Ft din kn Kn Tk р đ ALL TOP CUP PEN "  # noqa: SIM905
    "MAD GEL SOS BOB MOP AMD RON TRY SSP PHP SDG LSL STN MRU ERN".split()
)
_COUNTRYLESS_DOMAINS = frozenset(["io", "co", "tv", "me", "ai", "cc", "eu", "fm", "to", "ly", "ws"])
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
_CURRENCY_FIELD = re.compile(
    r"""urrency(?:_?[cC]ode)?\\?["']?\s?(?:[:=]|content=)\s?(?:\{"active":)?\\?["']([A-Z]{3})\b"""
)
_TEXTS = etree.XPath("descendant::text()[not(parent::script | parent::style)]", smart_strings=False)
_SHARED_SIGN_CODES = f"{_DOLLARS} {_CROWNS}".split()


@dataclass(frozen=True, slots=True)
class Locale:
    """`currencies` are those that a shared sign such as `$` may mean here, the likeliest first."""

    language: str | None = None
    territory: str | None = None
    currencies: tuple[str, ...] = ()

    @property
    def currency(self) -> str | None:
        return self.currencies[0] if self.currencies else None

    @property
    def decimal_mark(self) -> str:
        return _decimal_mark(self.language, self.territory)


@cache
def _territory_currencies() -> dict[str, str]:
    return {
        territory: code
        for territory, history in get_global("territory_currencies").items()
        for code, _, ended, is_tender in reversed(history)
        if is_tender and not ended
    }


@cache
def currency_codes() -> frozenset[str]:
    """The ISO 4217 codes that shops use."""
    signed = (code for codes in SIGNS.values() for code in codes)
    return frozenset([*_territory_currencies().values(), *signed])


def read_currency(sign: str, locale: Locale | None = None) -> str | None:
    """The ISO 4217 code for a sign or code: `$` is CAD in Canada and USD by default."""
    sign = sign.strip().rstrip(".")
    local = locale.currencies if locale else ()
    meanings = SIGNS.get(sign) or SIGNS.get(sign.lower()) or SIGNS.get(sign.capitalize())
    if not meanings:
        return sign.upper() if sign.upper() in currency_codes() else None
    return next((code for code in local if code in meanings), meanings[0])


def is_foreign_word(sign: str, locale: Locale) -> bool:
    """Whether something that looks like a currency sign is more likely a word in this locale."""
    return sign in _LOCAL_SIGNS and read_currency(sign) not in locale.currencies


def page_locale(page: Page, *, use_markup: bool = True) -> Locale:
    """The page's language and country, and the currencies that it states or implies."""
    tags = [page.root.get("lang", ""), page.meta.get("og:locale", "") if use_markup else ""]
    declared = [match for tag in tags if (match := _LANGUAGE_TAG.match(tag.strip().lower()))]
    language = declared[0][1] if declared else None
    # The address outranks the language tag, which themes often leave at "en-US".
    territory = _address_territory(page.url) or next(
        (match[2].upper() for match in declared if match[2]), _likely_territory(language)
    )
    home = _territory_currencies().get(territory or "")
    stated = _currency_in_code(page, home, use_markup) or _currency_in_words(page, language)
    return Locale(language, territory, tuple(dict.fromkeys(filter(None, [stated, home]))))


def _address_territory(url: str) -> str | None:
    try:
        address = urlsplit(url.lower())
    except ValueError:
        return None
    domain = (address.hostname or "").rpartition(".")[2]
    if len(domain) == 2 and domain.isalpha() and domain not in _COUNTRYLESS_DOMAINS:
        return "GB" if domain == "uk" else domain.upper()
    folder = re.match(r"/[a-z]{2}[-_]([a-z]{2})/|/(ca|au|nz|mx|sg|za)/", address.path)
    return (folder[1] or folder[2]).upper() if folder else None


def _likely_territory(language: str | None) -> str | None:
    if language in (None, "en"):
        return None
    return str(get_global("likely_subtags").get(language, "")).rpartition("_")[2] or None


def _currency_in_code(page: Page, home: str | None, use_markup: bool) -> str | None:
    source = page.html if use_markup else page.scripts
    fields = Counter(code for code in _CURRENCY_FIELD.findall(source) if code in currency_codes())
    # A currency switcher lists many, each as often as the others.
    if fields and (len(fields) < 4 or fields.most_common(2)[0][1] > fields.most_common(2)[1][1]):
        return str(max(fields, key=lambda code: (fields[code], code == home)))
    return None


def _currency_in_words(page: Page, language: str | None) -> str | None:
    """The one currency with a shared sign that the text names, as in "prices in AUD"."""
    # Most pages name none, which their bare texts show far sooner than a flow can be built.
    if "flow" not in vars(page) and not _named_currencies(_bare_text(page), language):
        return None
    named = _named_currencies(page.flow.text, language)
    if len(named) > 1:  # a currency switcher
        chosen = " ".join(page.root.xpath("//option[@selected]/text()"))
        named.intersection_update(re.findall("[A-Z]{3}", chosen))
    return named.pop() if len(named) == 1 else None


def _bare_text(page: Page) -> str:
    return " ".join(" ".join(_TEXTS(page.root)).split())


def _named_currencies(text: str, language: str | None) -> set[str]:
    if "$" not in text and "kr" not in text:
        return set()
    lowered = text.lower()
    return {code for name, code in _currency_names(language) if name in lowered} | {
        code for code in _SHARED_SIGN_CODES if code in text and re.search(rf"\b{code}\b", text)
    }


@lru_cache(maxsize=256)
def _decimal_mark(language: str | None, territory: str | None) -> str:
    for tag in (f"{language}_{territory}", language or f"und_{territory}"):
        try:
            return get_decimal_symbol(BabelLocale.parse(tag))
        except (UnknownLocaleError, ValueError):
            continue
    return "."


@lru_cache(maxsize=64)
def _currency_names(language: str | None) -> list[tuple[str, str]]:
    tongue = language if language and exists(language) else "en"
    names = [(get_currency_name(code, 2, tongue).lower(), code) for code in _SHARED_SIGN_CODES]
    names += [(name.replace("dollars", "funds"), code) for name, code in names if "dollars" in name]
    return [(name, code) for name, code in names if " " in name]
