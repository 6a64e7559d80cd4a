from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.factories import make_offer, make_product, make_shop


@pytest.fixture
def market(db):
    """We ask 100 for a kettle that cost us 61.37; Ash asks 90 and Birch 120."""
    ours, ash, birch = make_shop("Ours", is_own=True), make_shop("Ash"), make_shop("Birch")
    kettle = make_product()
    return SimpleNamespace(
        ours=ours,
        ash=ash,
        birch=birch,
        kettle=kettle,
        own=make_offer(kettle, "100", ours, sku="K-1", cost=Decimal("61.37")),
        cheap=make_offer(kettle, "90", ash),
        dear=make_offer(kettle, "120", birch),
    )
