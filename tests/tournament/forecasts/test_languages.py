"""What a card shows can be typed back, in every language."""

import random
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from forecasting.errors import InvalidInput
from forecasting.files.numbers import typed_percentage
from forecasting.questions import Binary, Date, Numeric
from tests.tournament.events.test_conditions import pair
from tests.tournament.forecasts.forms import ForecastForm
from tests.tournament.season import CHOICE, browser_of, text_of
from tournament.entries.models import Entry
from tournament.forecasts.models import Forecast
from tournament.forecasts.submitting import NewForecast, submit
from tournament.pages.forecast_text import field_words, value_words, values_in
from tournament.pages.forecasts.cards import in_fields
from tournament.pages.formatting import percent

LANGUAGES = [code for code, _ in settings.LANGUAGES]
WIDE = Numeric("0", "50000")
RANGES = [WIDE, Numeric("0", "5"), Numeric("-2000", "2000"), Numeric("2027", "2060")]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x3A)}


@pytest.fixture(params=LANGUAGES)
def language(request):
    with translation.override(request.param):
        yield request.param


def reading(language):
    browser = browser_of("ann")
    browser.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return browser


def test_a_number_is_read_as_its_field_showed_it(language):
    rng = random.Random(0)
    for _ in range(1000):
        question, digits = rng.choice(RANGES), rng.randint(1, 9)
        number = Decimal(rng.randint(-(10**digits), 10**digits)).scaleb(-rng.randint(0, 4))
        shown = field_words(f"{number.normalize():f}", question)
        for text in (shown, shown.translate(FULL_WIDTH)):
            assert Decimal(values_in([text], question)[0]) == number, (text, question)


def test_a_percentage_is_read_as_it_was_shown(language):
    rng = random.Random(1)
    for chance in (rng.randint(0, 10**6) / 10**4 for _ in range(300)):
        shown = percent(chance / 100, 4)
        texts = shown, shown.translate(FULL_WIDTH), *in_fields(Binary(), [f"{chance:g}"])
        assert [*map(typed_percentage, texts)] == [chance] * 3


def test_a_date_is_read_as_it_was_shown(language):
    rng, question = random.Random(2), Date("2027-01-01", "2030-01-01")
    for _ in range(50):
        day = (date(2027, 1, 1) + timedelta(rng.randrange(3000))).isoformat()
        texts = [value_words(day, question), day.translate(FULL_WIDTH)]
        assert values_in(texts, question) == [day, day]


@pytest.mark.parametrize(("text", "plain"), [("1.234,5", "1234.5"), ("1 234", "1234")])
def test_a_number_that_is_in_no_doubt_is_read_alike_everywhere(language, text, plain):
    assert values_in([text], WIDE) == [plain]


@pytest.mark.parametrize(
    ("code", "text"), [("en", "1.200"), ("de", "1,200"), ("es", "1.200"), ("es", "1,200")]
)
def test_a_number_in_doubt_is_refused_with_both_readings(code, text):
    with translation.override(code), pytest.raises(InvalidInput, match=r"1[.,]2\b.*1200"):
        values_in([text], WIDE)


def test_cards_follow_each_readers_language_and_save_nothing_untouched(season):
    for question in (Binary(), CHOICE, WIDE):
        season.event(question)
    ForecastForm.at(reading("de")).send(
        e1="12,5 %", e2=["33,3", "33,3", "33,3"], e3=["3,1420", "900", "1 200", "1.234,5", "20000"]
    )
    for code, chance, values in [
        ("de", "12,5", ["3,1420", "900", "1.200", "1.234,5", "20.000"]),
        ("en", "12.5", ["3.1420", "900", "1,200", "1,234.5", "20,000"]),
        ("es", "12,5", ["3,1420", "900", "1\xa0200", "1\xa0234,5", "20\xa0000"]),
        ("zh-hans", "12.5", ["3.1420", "900", "1200", "1234.5", "20000"]),
    ]:
        page = (browser := reading(code)).get("/t/cup/forecast/")
        form = ForecastForm(browser, page)
        assert (form.values(1), form.values(3)) == ([chance], values)
        assert f" {values[-1].replace('2', '5')}".encode() in page.content  # the range's end
        assert form.send().status_code == 200
        assert Forecast.objects.count() == 3


def test_a_card_shows_thousands_that_came_from_a_program(season):
    event = season.event(WIDE)
    entry = Entry.objects.get(name__iexact="ann")
    submit(event.tournament, entry, [NewForecast(1, np.linspace(0, 1, 201).tolist())])
    assert ForecastForm.at(reading("en")).values(1)[2] == "25,000"


def test_a_file_is_read_alike_in_every_language(season, language):
    season.event(WIDE)
    file = SimpleUploadedFile("mine.csv", b"event,quantile,value\n1,0.25,1.200\n1,0.75,3.400\n")
    page = reading(language).post("/t/cup/forecasts/upload/", {"file": file}, follow=True)
    assert page.redirect_chain, text_of(page)
    assert WIDE.stated_quantiles(Forecast.objects.get().values) == {0.25: "1.2", 0.75: "3.4"}


def test_a_number_may_be_typed_with_its_event_s_unit(season):
    season.event(Numeric("0", "5"), unit="%")
    ForecastForm.at(reading("es")).send(e1=["1,5\xa0%", "2%", "2,5", "3 %", "4"])
    assert ForecastForm.at(reading("es")).values(1) == ["1,5", "2", "2,5", "3", "4"]


def test_a_condition_names_its_outcome_in_the_reader_s_language(season):
    pair(season)
    for path in ("", "forecast/"):
        assert "„Ja“" in text_of(reading("de").get(f"/t/cup/{path}"))
