"""The start of a live event, when nothing that comes from its forecasts is shown."""

from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.errors import InvalidInput
from tests.tournament.season import CUP, Api, Season, browser_of, text_of
from tournament.events.edits import Change
from tournament.events.models import Event
from tournament.events.planning import change_event
from tournament.events.repeating import repeat_event
from tournament.resolution.closing import close_now
from tournament.transfer.ledger_import import import_copy

LIVE = {"scoring": "average", "live_market": True, "blind_share": 50}
MOMENT = timedelta(milliseconds=1)


@pytest.fixture
def market(db, clock):
    return Season(clock, **LIVE)


def hours_on(hours):
    return timezone.now() + timedelta(hours=hours)


def assert_reveals_at(event, moment):
    assert abs(event.reveal - moment) < MOMENT
    for at, is_revealed in ((moment - MOMENT, False), (moment + MOMENT, True)):
        assert (event in Event.objects.revealed(at)) is is_revealed


@pytest.mark.parametrize(("hours", "blind_hours"), [(8, 2), (1.0001, 0.250025), (2000, 7 * 24)])
def test_by_default_a_quarter_is_blind_and_at_most_a_week(market, hours, blind_hours):
    event = market.event(hours=hours)
    assert_reveals_at(event, event.opens_at + timedelta(hours=blind_hours))


def test_an_organiser_can_state_the_reveal(market):
    moment = hours_on(7)
    assert_reveals_at(market.event(hours=8, reveals_at=moment), moment)


def test_an_event_that_closes_sooner_reveals_at_its_close(market):
    event = market.event(hours=8)
    close_now(event, "It happened.")
    assert_reveals_at(event, event.closes_at)


def test_with_no_blind_part_an_event_is_revealed_once_it_opens(db, clock):
    event = Season(clock, **LIVE | {"blind_share": 0}).event(hours=8, opens_at=hours_on(1))
    assert event.reveal is None
    assert event not in Event.objects.revealed(hours_on(0.9))
    assert event in Event.objects.revealed(hours_on(1.1))


def test_half_of_the_loss_rides_on_the_forecast_at_the_reveal(market):
    event = market.event(hours=8)
    market.forecast(event, ann=1.0, bo=0.0)
    market.clock.move_to(event.reveal)
    market.forecast(event, bo=1.0, cy=1.0)
    market.close(event)
    market.resolve(event, "yes")
    assert market.losses() == pytest.approx({"Ann": 0, "Bo": 0.5, "Cy": 0.125}, abs=1e-4)
    market.verify()


def stamp(moment):
    return moment.isoformat().replace("+00:00", "Z")


def test_the_api_gives_the_moment_itself_and_takes_it_back_unchanged(market):
    event = market.event(hours=8)
    api = Api("organiser")
    shown = api("get", f"{CUP}events/1/")["reveals_at"]
    assert shown == stamp(event.reveal)
    api("patch", f"{CUP}events/1/", {"reveals_at": shown, "tags": ["rain"]})
    refusal = api("patch", f"{CUP}events/1/", {"reveals_at": stamp(hours_on(3))}, 400)
    assert "“Blind part ends” froze" in str(refusal)


def test_the_api_gives_null_with_no_blind_part(season):
    season.event(hours=8, reveals_at=hours_on(2))
    assert Api("organiser")("get", f"{CUP}events/1/")["reveals_at"] is None


@pytest.mark.parametrize("publish", [True, False])
@pytest.mark.parametrize("hours", [-1, 9])
def test_a_reveal_outside_the_event_is_refused(market, hours, publish):
    with pytest.raises(InvalidInput, match="must end after the event opens and before it closes"):
        market.event(hours=8, reveals_at=hours_on(hours), publish=publish)


def test_a_draft_whose_reveal_has_passed_cannot_be_published(market):
    draft = market.event(hours=8, reveals_at=hours_on(1), publish=False)
    market.wait(hours=2)
    with pytest.raises(InvalidInput, match="must end after the event opens"):
        change_event(draft, Change(publish=True))


def test_a_stated_reveal_moves_with_the_opening(market):
    event = market.event(hours=8, opens_at=hours_on(1), reveals_at=hours_on(2))
    change_event(event, Change(fields={"opens_at": hours_on(5)}))
    assert event.reveal == event.opens_at + timedelta(hours=1)
    market.verify()


def test_the_close_can_come_before_the_reveal_only_once_the_event_has_opened(market):
    event = market.event(hours=8, opens_at=hours_on(1), reveals_at=hours_on(6))
    sooner = Change(fields={"closes_at": hours_on(4)}, reason="The vote is sooner.")
    with pytest.raises(InvalidInput, match="before it closes"):
        change_event(event, sooner)
    market.wait(hours=2)
    change_event(event, sooner)
    assert event.reveal == event.closes_at


@pytest.mark.parametrize(("hours", "blind_hours"), [(48, 6), (4, 1)])
def test_a_duplicate_keeps_the_length_of_the_blind_part_if_it_fits(market, hours, blind_hours):
    market.event(hours=8, reveals_at=hours_on(6))
    market.wait(hours=7)
    Api("organiser")("post", f"{CUP}events/1/duplicate/", {"closes_at": stamp(hours_on(hours))})
    copy = Event.objects.get(number=2)
    assert abs(copy.reveal - hours_on(blind_hours)) < timedelta(seconds=2)


def test_a_repeat_moves_the_reveal_along(market):
    event = market.event(hours=8, reveals_at=hours_on(6))
    (copy,) = repeat_event(event, every="week", until=hours_on(200).date(), zone="UTC")
    assert copy.reveal == event.reveal + timedelta(weeks=1)


def test_a_copied_ledger_keeps_the_reveal(market):
    event = market.event(hours=8, reveals_at=hours_on(6))
    copy = import_copy(market.export(), "copy", "public", [])
    assert copy.events.get().reveal == event.reveal


def test_the_form_asks_for_the_reveal_only_where_there_is_a_blind_part(market, start):
    sealed = start(slug="sealed")
    pages = (browser_of("organiser").get(f"{it.url}manage/events/new/") for it in (market, sealed))
    assert ["Blind part ends" in text_of(page) for page in pages] == [True, False]
