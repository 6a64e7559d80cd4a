import math

import pytest

from comparator.demo.server import sample_shops


@pytest.fixture
def shops():
    with sample_shops(season_s=math.inf) as served:
        yield served
