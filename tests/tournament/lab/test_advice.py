import pytest

from tests.tournament.season import Api, browser_of, text_of, work
from tournament.lab import advice, tasks
from tournament.lab.models import StoredAdvice
from tournament.machinery import rates

LARGE = {"experts": 1001, "events": 301}


def page(reader=None, **size):
    return browser_of(reader).get("/advice/", size)


@pytest.fixture
def small_budget(settings, monkeypatch):
    settings.API_RATE = 1
    monkeypatch.setattr(rates, "_processor_seconds", rates.MinuteTally())


def test_advice_is_for_the_very_size_that_was_asked(clock):
    assert "with 26 entrants and 149 events" in text_of(page(experts=26, events=149))


def test_advice_is_kept_as_figures_and_worded_for_each_reader(clock, monkeypatch):
    size = {"experts": 12, "events": 7}
    with monkeypatch.context() as patch:
        patch.setattr("forecasting.lab.advice.gettext", lambda text: f"Marked: {text}")
        german = text_of(browser_of().get("/advice/", size, headers={"Accept-Language": "de"}))
    assert "Marked: Pay by bankroll" in german
    assert "1,0×" in german
    assert "Marked" not in text_of(page(**size))


def test_an_ordinary_size_is_answered_at_once_with_no_background_work(clock):
    assert Api()("get", "advice/?experts=30&events=9")["advice"]["events"] == 9
    assert not StoredAdvice.objects.exists()


def test_a_visitor_cannot_start_background_work(clock):
    assert "Sign in first" in text_of(page(**LARGE))
    assert "Sign in first" in str(Api()("get", "advice/?experts=1001&events=301", expect=403))
    assert not StoredAdvice.objects.exists()


def test_a_large_size_comes_from_a_task_and_then_anyone_can_read_it(clock, monkeypatch):
    monkeypatch.setattr(tasks, "simulate_rules", lambda *size: advice.quick_simulation(30, 9))
    assert "Simulating" in text_of(page("ann", **LARGE))
    work("advice")
    assert "Pay by bankroll" in text_of(page(**LARGE))


def test_one_account_cannot_queue_task_after_task(clock, small_budget):
    statuses = [page("ann", experts=1001, events=events).status_code for events in (301, 302)]
    assert (statuses, StoredAdvice.objects.count()) == ([200, 429], 1)


def test_a_visitor_cannot_ask_for_size_after_size(clock, small_budget):
    assert [page(experts=7, events=it).status_code for it in (7, 8)] == [200, 429]


def test_only_the_newest_advice_is_kept(clock, monkeypatch):
    monkeypatch.setattr(advice, "_MOST_STORED", 2)
    for events in (301, 302, 303):
        page("ann", experts=1001, events=events)
    assert sorted(StoredAdvice.objects.values_list("events", flat=True)) == [302, 303]


def test_a_size_past_the_limit_is_refused(clock):
    assert "at most" in text_of(page("ann", experts=10**9, events=9))
