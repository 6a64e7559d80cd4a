import pytest

from tests.factories import make_shop


@pytest.fixture
def shop(db):
    return make_shop("Alpha")


@pytest.fixture
def rival(db):
    return make_shop("Beta")


@pytest.fixture
def third(db):
    return make_shop("Gamma")
