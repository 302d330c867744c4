from tests.tournament.season import browser_of, text_of


def shown(path="/honesty/", **dials):
    return {rule["name"]: rule for rule in browser_of().get(path, dials).context["rules"]}


def test_a_lie_pays_under_the_top_score(clock):
    top_score = shown(belief=70, report=90)["top-score"]
    assert (top_score["best"], top_score["chance"]) == (86, 0.7)


def test_the_belief_is_the_best_report_under_a_lottery(clock):
    assert shown(belief=70, report=90)["fpl-elf"]["best"] == 70


def test_the_page_shows_the_small_lie_that_the_market_allows(clock):
    assert 0 < abs(shown(belief=70, report=70)["market"]["best"] - 70) <= 3
    assert "Market (nearly truthful)" in text_of(browser_of().get("/honesty/"))


def test_a_bad_dial_falls_back_to_the_start(clock):
    assert browser_of().get("/honesty/", {"belief": "1e999"}).context["belief"] == 70


def test_a_tournaments_page_shows_both_of_its_rules(start):
    season = start(rule="elf", final_rule="market")
    assert list(shown(f"{season.url}honesty/")) == ["top-score", "market", "elf"]
