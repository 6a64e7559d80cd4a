import json
import re
from dataclasses import replace

import pytest

from extraction.page import parse_page
from extraction.shop_reader.combining import combine
from extraction.wrappers.agreement import agreement
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learning import Sample, learn_best
from extraction.wrappers.lessons import Lesson, teach
from tests.extraction.wrappers.shops import goods, page_of, render


def two_prices(caption):
    line = '<p class="club"><span>€{:.2f}</span></p><p class="open">{}<span>€{:.2f}</span></p>'
    return lambda item: line.format(item.price - 2, caption, item.price)


def misread(numbers, caption="", redesigned=False):
    """Samples whose readings all took the members' price."""
    samples = []
    for item in map(goods, numbers):
        html = render(item, price=two_prices(caption))
        if redesigned:
            html = re.sub(r'class="(\w+)"', lambda found: f'class="x{found[1][::-1]}"', html)
        page = parse_page(html, f"https://shop.test/goods/{item.sku}")
        samples.append(Sample(page, replace(item, price=item.price - 2)))
    return samples


def price_lesson(caption=""):
    page = misread([0], caption)[0].page
    lesson = teach(page, page.root.find(".//p[@class='open']/span"), "price")
    return Lesson.from_json(json.loads(json.dumps(lesson.to_json())))


def test_a_lesson_overrules_every_reading_of_the_template():
    (other,) = misread([30])

    wrapped = learn_best(misread(range(1, 9)), [price_lesson()]).wrapper.apply(other.page)

    assert (wrapped.price, wrapped.sources["price"].source) == (goods(30).price, "lesson")
    assert combine(wrapped, other.reading).price == goods(30).price
    assert agreement([(wrapped, other.reading)]) == 1


@pytest.mark.parametrize(("caption", "numbers"), [("Price: ", range(1, 9)), ("", range(8))])
def test_a_lesson_outlasts_a_redesign_by_its_caption_or_its_page(caption, numbers):
    learned = learn_best(misread(numbers, caption, redesigned=True), [price_lesson(caption)])

    (other,) = misread([30], caption, redesigned=True)
    assert learned.wrapper.apply(other.page).price == goods(30).price
    assert not learned.unused_lessons


def test_a_lesson_that_cannot_be_placed_is_reported_and_not_guessed():
    lesson = price_lesson()

    learned = learn_best(misread(range(1, 9), redesigned=True), [lesson])

    assert learned.unused_lessons == [lesson]


def test_a_taught_row_is_found_by_its_label():
    page = page_of(goods(0, mpn="AB-1"))
    lesson = teach(page, page.root.xpath("//b[.='AB-1']")[0], "mpn")
    samples = [Sample(page_of(goods(n, mpn=f"AB-{n}")), goods(n)) for n in range(6)]

    wrapper = learn_best(samples, [lesson]).wrapper

    assert wrapper.apply(page_of(goods(30, brand=None, mpn="CD-2"))).mpn == "CD-2"
    assert wrapper.apply(page_of(goods(31))).mpn is None


def test_an_element_without_such_a_value_is_refused():
    page = page_of(goods(0))

    with pytest.raises(WrapperError, match="shows no price"):
        teach(page, page.root.find(".//button"), "price")
    with pytest.raises(WrapperError, match="must be one of"):
        teach(page, page.root.find(".//h1"), "weight")
