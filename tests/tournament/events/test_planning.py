from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload
from forecasting.questions import Numeric
from tests.tournament.season import Api, browser_of, text_of
from tournament.events.planning import plan_of, revise_event
from tournament.transfer.contests import import_contest


def test_what_freezes_at_the_opening(season):
    event = season.event(opens_at=timezone.now() + timedelta(minutes=5))
    revise_event(event, replace(plan_of(event), question=Numeric("0", "5")), publish=True)
    season.wait(minutes=6)
    with pytest.raises(InvalidInput, match="froze when it opened"):
        revise_event(event, replace(plan_of(event), question=Numeric("0", "6")), publish=True)
    with pytest.raises(InvalidInput, match="reason is missing"):
        revise_event(event, replace(plan_of(event), title="Other"), publish=True)
    revise_event(event, replace(plan_of(event), title="Other"), publish=True, reason="A typo.")
    assert "A typo." in text_of(browser_of().get(event.get_absolute_url()))


def post_event(season, closes, **fields):
    form = {
        "title": "Rain?",
        "kind": "binary",
        "closes_at": closes,
        "due_at": "2028-01-01T00:00",
        "zone": "UTC",
    }
    return browser_of("organiser").post(f"{season.url}manage/events/new/", form | fields)


def test_daylight_saving(season):
    post_event(season, "2027-07-01T17:00", zone="America/New_York")
    assert "may not exist" in text_of(
        post_event(season, "2027-03-14T02:30", zone="America/New_York")
    )
    assert season.tournament.events.get().closes_at == datetime(2027, 7, 1, 21, tzinfo=UTC)


@pytest.mark.parametrize(
    ("opens", "closes", "words"),
    [
        ("", "2026-01-01T00:00", "The close is in the past."),
        ("2027-06-02T00:00", "2027-06-01T00:00", "The close must come after the opening."),
    ],
)
def test_order_of_dates(season, opens, closes, words):
    assert words in text_of(post_event(season, closes, opens_at=opens))
    body = {
        "title": "Rain?",
        "closes_at": f"{closes}:00Z",
        "opens_at": f"{opens}:00Z" if opens else None,
    }
    assert (
        Api("organiser")("post", "tournaments/cup/events/", body, 400)["error"]["message"] == words
    )
    file = Upload("events.csv", f"event,opens_at,closes_at\na,{opens},{closes}".encode())
    with pytest.raises(InvalidInput, match=words):
        import_contest(season.tournament, read_contest(file, None))
    assert not season.tournament.events.exists()
