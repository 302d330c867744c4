from tests.tournament.season import browser_of, text_of


def test_an_expert_finds_their_counted_forecast_in_the_ledger(season):
    season.play(ann=0.37)
    seq = season.tournament.ledger.get(kind="close").seq
    assert "<code>[370000]</code>" in text_of(browser_of("ann").get(f"{season.url}ledger/{seq}/"))
