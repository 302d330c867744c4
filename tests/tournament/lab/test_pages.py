from tests.tournament.season import Api, browser_of, text_of, work
from tournament.lab.models import StoredAdvice


def test_the_honesty_page_shows_the_best_report_under_each_rule(clock):
    top_score, lottery = (
        browser_of().get("/honesty/", {"belief": 70, "report": 90}).context["rules"]
    )
    assert (top_score["best"], top_score["chance"], lottery["best"]) == (86, 0.7, 70)
    assert browser_of().get("/honesty/", {"belief": "1e999"}).context["belief"] == 70


def test_advice_comes_from_a_task_and_its_work_is_bounded(clock):
    for experts in range(26, 35):
        assert "Simulating" in text_of(
            browser_of().get("/advice/", {"experts": experts, "events": 9})
        )
    assert "at most" in text_of(browser_of().get("/advice/", {"experts": 10**9, "events": 9}))
    assert StoredAdvice.objects.count() == 1
    work("advice")
    assert "close to a raffle" in text_of(
        browser_of().get("/advice/", {"experts": 30, "events": 9})
    )
    assert Api()("get", "advice/?experts=30&events=9")["advice"]["experts"] == 30
