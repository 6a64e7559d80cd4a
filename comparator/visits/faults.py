"""Telling a page's fault from the machine's."""

from django.db import DataError, Error

from comparator.visits.leases import ShopBusy

CRASHED = "crashed the extractor"
CRASH_NOTE = "Reading it failed with an internal error. The log has the details."


def is_pages_fault(error: Exception) -> bool:
    """If so, the page is set aside. Otherwise the batch ends, and the page is read again later."""
    return isinstance(error, DataError) or not isinstance(error, Error | OSError | ShopBusy)
