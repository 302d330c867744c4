"""A forecast that was made once the outcome was known is no answer."""

from datetime import timedelta

import pytest

from tests.support import stranger
from tests.tournament.draws.helpers import end, inputs_of


def pool(season):
    """As the site and both verifiers have it."""
    final = end(season)
    season.verify()
    stranger.check_export(season.export())
    return inputs_of(final)["pool"]


def known_early(season, minutes=10):
    """Ann forecasts at the opening, and she and Bo after twenty minutes."""
    event = season.event()
    season.forecast(event, ann=0.6)
    season.wait(minutes=20)
    season.forecast(event, ann=1.0, bo=1.0)
    season.close(event)
    season.resolve(event, "yes", known_at=event.opens_at + timedelta(minutes=minutes))
    return event


def test_it_does_not_count_towards_the_required_share(start):
    season = start(scoring="average", required_share=100)
    season.play()
    known_early(season)
    assert season.standings()["Bo"].why_not == "too_few"
    assert pool(season) == [1]


def test_it_does_not_put_an_entry_in_the_final(start):
    season = start(scoring="average")
    known_early(season)
    assert pool(season) == [1]


def test_it_counts_again_when_the_time_is_corrected(start):
    season = start(scoring="average")
    event = known_early(season)
    assert season.standings()["Bo"].why_not
    season.resolve(event, "yes", known_at=event.closes_at - timedelta(minutes=1))
    assert pool(season) == [1, 2]


def test_on_a_void_event_it_does_not_make_up_for_one_that_was_skipped(start):
    season = start(required_share=60)
    season.play()
    season.play(ann=0.5, cy=0.5)
    known_early(season)
    assert pool(season) == [1, 3]


@pytest.mark.parametrize("minutes", [-5, 0])
def test_an_event_that_nobody_could_answer_in_time_is_required_of_nobody(start, minutes):
    season = start(scoring="average", required_share=100)
    season.play()
    known_early(season, minutes)
    assert pool(season) == [1, 2, 3]
