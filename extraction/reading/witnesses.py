"""Everything that a page shows or claims, gathered once."""

from dataclasses import dataclass

from extraction.money import Amount, Locale, find_amounts, page_locale
from extraction.page import Page
from extraction.reading.buttons import BuyButton, find_buy_button
from extraction.reading.claims import Claim, Markup, open_graph_claim, product_claims, read_markup
from extraction.reading.layout import Layout
from extraction.reading.markup import text
from extraction.reading.mentions import Mention, find_mentions, without_echoes
from extraction.reading.other_amounts import OTHER_AMOUNTS
from extraction.reading.price_features import Candidate, price_candidates
from extraction.reading.scripts import script_claim
from extraction.reading.tiers import mark_tiers
from extraction.reading.title import find_title


@dataclass(slots=True)
class Witnesses:
    locale: Locale
    layout: Layout
    markup: Markup
    claims: list[Claim]
    amounts: list[Amount]
    mentions: list[Mention]
    button: BuyButton | None

    def price_candidates(self) -> list[Candidate]:
        return price_candidates(self.layout, self.mentions, self.claims, self.button, self.markup)


def gather_witnesses(page: Page, use_markup: bool) -> Witnesses:
    shown = page.flow.text  # first, since the locale is found sooner with it
    locale = page_locale(page, use_markup=use_markup)
    amounts = without_echoes(page.flow, find_amounts(shown, locale))
    starts = [amount.start for amount in amounts]
    markup = read_markup(page) if use_markup else Markup()
    names = [text(each[0], "name") for each in markup.products.values() if len(each) == 1]
    names += [page.meta.get("og:title")] if use_markup else []
    layout = Layout(page, find_title(page, list(filter(None, names)), starts), starts)
    mentions = find_mentions(layout, amounts, locale)
    mark_tiers(page.flow, mentions)
    in_view = {
        each.amount.value
        for each in mentions
        if layout.is_own(each.amount.start) and each.labels.isdisjoint(OTHER_AMOUNTS)
    }
    claims = product_claims(page, markup, layout.name, locale, in_view)
    if use_markup:
        claims.append(open_graph_claim(page, locale))
    if layout.name and (scripted := script_claim(page, layout.name, locale)):
        claims.append(scripted)
    for mention in mentions:
        if any(mention.amount.value in claim.prices_on_terms for claim in claims):
            mention.labels.add("member")
    return Witnesses(locale, layout, markup, claims, amounts, mentions, find_buy_button(layout))
