import pytest

from forecasting.errors import InvalidInput
from tests.support import stranger
from tests.tournament.draws.helpers import end, inputs_of, receipt_of
from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.entries.admission import join
from tournament.forecasts.submitting import SaveRefused


@pytest.fixture
def season(start):
    return start(rule="fpl-elf-eps", epsilon=500_000, unit="EUR", round_fee=100)


def opened(season):
    event = season.event()
    work("closes")
    event.refresh_from_db()
    return event, event.asked.name.lower()


def test_only_the_selected_expert_may_forecast(season):
    event, asked = opened(season)
    rival = next(name for name in season.entries if name != asked)
    with pytest.raises(SaveRefused, match="Only the selected"):
        season.forecast(event, **{rival: 0.5})


def test_only_the_selected_expert_is_told(season):
    _, asked = opened(season)
    pages = {name: browser_of(name).get(f"{season.url}forecast/") for name in season.entries}
    assert [name for name, page in pages.items() if "You were selected" in text_of(page)] == [asked]


def test_the_coin_is_secret_until_the_close(season):
    event, asked = opened(season)
    assert b"explored" not in season.export()
    assert bytes(event.secret).hex().encode() not in season.export()
    Api(asked)("get", "tournaments/cup/draws/1/", expect=404)
    season.close(event)
    assert Api()("get", "tournaments/cup/draws/1/")["explored"] in (True, False)


def test_a_silent_expert_earns_no_fee(season):
    event, _ = opened(season)
    assert season.close(event).fee == 0


def test_a_season_draws_on_explored_rounds_alone(season):
    explored = []
    for number in range(1, 11):
        event, asked = opened(season)
        season.forecast(event, **{asked: 0.7})
        draw = season.close(event)
        assert (inputs_of(draw)["lotteries"], draw.fee) == (explored, 100)
        explored = explored + [number] * draw.explored
        season.resolve(event, "yes")
    stranger.check_receipt(receipt_of(end(season)))
    stranger.check_export(season.export())
    assert season.verify().draws == 11


def test_the_last_round_is_revealed_before_the_final_is_announced(season):
    event, _ = opened(season)
    season.wait(hours=2)
    season.resolve(event, "yes")
    end(season)
    assert season.verify().draws == 2


def test_there_are_no_groups(season):
    with pytest.raises(InvalidInput, match="no groups"):
        season.event(group="g")


def test_nobody_joins_after_the_first_opening(season):
    opened(season)
    with pytest.raises(InvalidInput, match="line-up was fixed"):
        join(season.tournament, account("di"))
