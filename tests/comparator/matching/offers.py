from decimal import Decimal

from comparator.matching import Record, match


def offer(name, title, price=None, **fields):
    """The first letter of an offer's name is its shop."""
    return Record(name, name[0], title, price=Decimal(price) if price else None, **fields)


def grouped(*records, **options):
    return sorted(" ".join(group.records) for group in match(records, **options).groups)
