"""Bad rows, gathered so that one cause in a thousand rows takes one line to tell."""

from collections import Counter

from comparator.catalogue.cleaning import clean_text

MAX_MESSAGE_LENGTH = 1000
MAX_CAUSES = 100
PLACES_SHOWN = 10


class Problems:
    def __init__(self) -> None:
        self.count = 0
        self._places: dict[str, list[str]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, place: str, message: str) -> None:
        self.count += 1
        message = clean_text(message, MAX_MESSAGE_LENGTH)
        if message not in self._places and len(self._places) >= MAX_CAUSES:
            message = "Other problems."
        places = self._places.setdefault(message, [])
        self._counts[message] += place not in places  # a product's variants share its place
        if place not in places and len(places) < PLACES_SHOWN:
            places.append(place)

    def lines(self) -> list[str]:
        lines = []
        for message, places in self._places.items():
            unlisted = self._counts[message] - len(places)
            more = f" and {unlisted:,} more" if unlisted else ""
            lines.append(f"{', '.join(places).capitalize()}{more}: {message}")
        return lines
