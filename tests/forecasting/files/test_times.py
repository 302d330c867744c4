from datetime import UTC, datetime

import pytest

from forecasting.errors import InvalidInput
from forecasting.files.reading import InDoubt
from forecasting.files.times import TimeReader
from tests.forecasting.files.samples import contest_of, read


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize("text", ["2026-01-12", "12 January 2026", "Jan 12, 2026"])
def test_a_deadline_with_no_time_ends_with_its_day_in_the_zone(text):
    events = f'event,deadline\na,"{text}"\n'
    [event] = contest_of(None, events, "zone=America/New_York").events
    assert event.closes_at == utc(2026, 1, 13, 5)


def test_a_day_that_changes_the_clocks_still_ends_at_midnight():
    assert TimeReader((), zone="America/New_York").deadline("2026-03-08") == utc(2026, 3, 9, 4)


def test_an_outcome_known_on_the_day_of_the_close_is_not_void():
    events = "event,close,known_at,outcome\na,2026-01-12,2026-01-12,yes\n"
    assert contest_of(None, events).counting() == [1]


@pytest.mark.parametrize(
    ("text", "zone", "hour"),
    [
        ("2026-07-01 12:00", "Europe/Berlin", 10),
        ("2026-07-01T12:00:00Z", "Europe/Berlin", 12),
        ("2026/07/01 12:00:00 PM GMT+2", "", 10),
        ("2026/07/01 12:00:00 PM EDT", "", 16),
        ("2026/07/01 12:00:00 PM EEST", "", 9),
        ("2026/07/01 12:00:00 PM CST", "Asia/Shanghai", 4),
        ("1782907200000", "", 12),
        ("1782907200", "Europe/Berlin", 12),
    ],
)
def test_a_time_is_in_its_own_zone_or_else_in_the_given_one(text, zone, hour):
    assert TimeReader((), zone=zone).moment(text) == utc(2026, 7, 1, hour)


def test_an_abbreviation_of_several_zones_is_asked_about():
    with pytest.raises(InDoubt, match="Which zone is “IST”"):
        TimeReader(()).moment("2026/07/01 12:00 IST")


def test_an_unknown_zone_is_refused():
    with pytest.raises(InvalidInput, match="not a zone"):
        TimeReader((), zone="../Mars")


def test_the_order_of_day_and_month_is_asked_unless_the_file_shows_it():
    assert TimeReader(["13/04/2027"]).moment("03/04/2027") == utc(2027, 4, 3)
    with pytest.raises(InDoubt, match="day or its month"):
        TimeReader(()).moment("03/04/2027")


def test_a_forecast_at_the_close_does_not_count():
    events = "event,closes_at,outcome\na,2020-01-01 12:00,1\n"
    forecasts = "expert,event,p,time\nBo,a,0.9,2020-01-01 11:59\nBo,a,1,2020-01-01 12:00\n"
    assert read(forecasts, events) == {"Bo": [0.01]}
