from django.db import models

from comparator.catalogue.models.offers import Offer


class PendingOffer(models.Model):
    """Work for `settle`. Rows are only added and deleted, so none is lost to a race."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    needs_matching = models.BooleanField()  # otherwise only its product's description changes

    def __str__(self) -> str:
        return f"Offer {self.offer_id}"
