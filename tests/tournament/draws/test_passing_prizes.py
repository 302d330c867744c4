import pytest

from forecasting.errors import InvalidInput
from tests.support import stranger
from tests.tournament.draws.helpers import end, prizes, receipt_of
from tests.tournament.season import Api, browser_of, text_of
from tournament.draws.prizes import pass_prize
from tournament.transfer.ledger_import import import_copy


@pytest.fixture
def season(start):
    season = start(rule="top-score", unit="EUR", prizes=(300_00, 100_00))
    season.play()
    return season


def test_ranked_prizes_all_move_down_one_place(season):
    end(season)
    pass_prize(season.tournament, 1, "No answer.")
    assert prizes(season) == {"bo": 300_00, "cy": 100_00}


def test_a_share_goes_to_the_next_in_the_ranking(start):
    season = start(final_rule="market", unit="EUR", prize_kind="split", prizes=(100_00,))
    season.play()
    before = prizes(season)
    pass_prize(season.tournament, 2, "No answer.")
    assert prizes(season) == {"ann": before["ann"], "cy": before["bo"] + before["cy"]}


def test_a_pass_is_in_the_ledger_and_leaves_the_receipt_alone(season):
    receipt = receipt_of(end(season))
    pass_prize(season.tournament, 1, "No answer.")
    assert (season.verify().passed_prizes, receipt_of(end(season))) == (1, receipt)
    stranger.check_export(season.export())


def test_passing_twice_is_passing_once(season):
    end(season)
    for _ in range(2):
        Api("organiser")("post", "tournaments/cup/passes/", {"entry": 1, "reason": "No answer."})
    assert [each["entry"] for each in Api()("get", "tournaments/cup/passes/")] == [1]


def test_nothing_passes_before_the_final_draw(season):
    with pytest.raises(InvalidInput, match="not been held"):
        pass_prize(season.tournament, 1, "No answer.")


def test_an_entry_with_no_prize_cannot_be_passed_over(season):
    end(season)
    with pytest.raises(InvalidInput, match="no final prize"):
        pass_prize(season.tournament, 3, "No answer.")


def test_a_pass_needs_a_reason(season):
    end(season)
    with pytest.raises(InvalidInput, match="reason"):
        pass_prize(season.tournament, 1, " ")


def test_a_copy_s_prizes_cannot_be_passed(season):
    end(season)
    with pytest.raises(InvalidInput, match="read-only"):
        pass_prize(import_copy(season.export(), "copy", "public", []), 1, "No answer.")


def test_the_form_shows_what_would_change(season):
    end(season)
    page = text_of(browser_of("organiser").get(f"{season.url}draws/final/pass/?entry=2"))
    assert ("Cy" in page, "Ann" in page) == (True, False)


def test_the_draw_s_page_gives_the_reason(season):
    final = end(season)
    pass_prize(season.tournament, 1, "No answer in a month.")
    assert "No answer in a month." in text_of(browser_of().get(final.get_absolute_url()))
