"""Which parts of a product a sentence praises or criticises."""

import re
from functools import cache

from extraction.opinions.english import tidy, wording
from extraction.opinions.sentiment import Sentiment, judge

_CLAUSE_BREAK = re.compile(r"\b(?:but|however|although|though|whereas|except)\b|[;.!?] |, and ")


def aspect_opinions(text: str) -> dict[str, Sentiment]:
    """Each clause is judged alone: "great sound but a weak battery" says two things."""
    opinions: dict[str, Sentiment] = {}
    for clause in _CLAUSE_BREAK.split(tidy(text)):
        if (named := _aspects().findall(clause)) and (said := judge(clause)) != Sentiment.NEUTRAL:
            opinions.update(dict.fromkeys(named, said))
    return opinions


@cache
def _aspects() -> re.Pattern[str]:
    names = sorted(
        (name.strip() for name in wording()["aspects"].split(",")), key=len, reverse=True
    )
    return re.compile(rf"\b({'|'.join(map(re.escape, names))})s?\b")
