from types import SimpleNamespace

import pytest
from django.test import Client

from tests.factories import make_offer, make_product, make_shop

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


@pytest.fixture
def person():
    return Client(headers={"User-Agent": FIREFOX})


@pytest.fixture
def market(db):
    ash, birch, kettle = make_shop("Ash"), make_shop("Birch"), make_product()
    cheap = make_offer(kettle, "20", ash, url="https://ash.example/k?tag=theirs&size=1#top")
    return SimpleNamespace(
        ash=ash, birch=birch, kettle=kettle, cheap=cheap, dear=make_offer(kettle, "25", birch)
    )
