"""Bad rows, gathered so that one cause in a thousand rows takes one line to tell."""

from collections import Counter

MAX_CAUSES = 100
PLACES_SHOWN = 10


class Problems:
    def __init__(self) -> None:
        self.count = 0
        self._places: dict[str, list[str]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, place: str, message: str) -> None:
        self.count += 1
        if message not in self._places and len(self._places) >= MAX_CAUSES:
            message = "Other problems."
        self._counts[message] += 1
        if len(places := self._places.setdefault(message, [])) < PLACES_SHOWN:
            places.append(place)

    def lines(self) -> list[str]:
        lines = []
        for message, places in self._places.items():
            unlisted = self._counts[message] - len(places)
            more = f" and {unlisted:,} more" if unlisted else ""
            lines.append(f"{', '.join(places).capitalize()}{more}: {message}".replace("\0", ""))
        return lines
