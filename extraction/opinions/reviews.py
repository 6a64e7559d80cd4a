"""What a whole review says, with its stars as a check on its words."""

from dataclasses import dataclass

from extraction.opinions.aspects import Opinion, sentence_opinions
from extraction.opinions.english import is_english, sentences
from extraction.opinions.learned import LearnedJudge, sentiment_of_stars
from extraction.opinions.sentiment import Sentiment, judge

_OPPOSITE = {Sentiment.POSITIVE: Sentiment.NEGATIVE, Sentiment.NEGATIVE: Sentiment.POSITIVE}


@dataclass(frozen=True, eq=False)
class LearnedJudges:
    english: LearnedJudge
    others: LearnedJudge


@dataclass(frozen=True)
class ReviewVerdict:
    sentiment: Sentiment | None  # None for a language that we cannot judge
    opinions: list[Opinion]  # each aspect at most once on each side


def judge_review(text: str, stars: float | None, learned: LearnedJudges) -> ReviewVerdict:
    by_stars, own = sentiment_of_stars(stars), sentences(text)
    if is_english(text):
        sentiment: Sentiment | None = judge(text)
        opinions = [
            opinion
            for sentence in own
            for opinion in sentence_opinions(sentence)
            if _fits(opinion.sentiment, stars)
            and learned.english.judge(opinion.quote) != _OPPOSITE[opinion.sentiment]
        ]
    else:
        # With no word list to vouch for it, the learned judge needs the stars on its side.
        sentiment = learned.others.judge(text)
        found = (opinion for sentence in own for opinion in learned.others.opinions(sentence))
        opinions = [opinion for opinion in found if opinion.sentiment == by_stars]
    if by_stars and sentiment == _OPPOSITE[by_stars]:
        sentiment = by_stars
    firsts = {(opinion.aspect, opinion.sentiment): opinion for opinion in reversed(opinions)}
    return ReviewVerdict(sentiment, list(firsts.values()))


def _fits(sentiment: Sentiment, stars: float | None) -> bool:
    """Praise in a bad review is often ironic, and a complaint in a perfect one is none."""
    if sentiment == Sentiment.POSITIVE:
        return sentiment_of_stars(stars) != Sentiment.NEGATIVE
    return stars is None or stars < 5
