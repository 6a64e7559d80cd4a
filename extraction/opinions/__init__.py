"""What a review's sentences think, and of what. English is built in, and others are learned."""

from extraction.opinions.aspects import aspect_opinions
from extraction.opinions.english import is_english, sentences
from extraction.opinions.sentiment import Sentiment, judge

__all__ = ["Sentiment", "aspect_opinions", "is_english", "judge", "sentences"]
