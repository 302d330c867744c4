from tests.tournament.season import browser_of, text_of
from tournament.forecasts.models import Forecast


def test_an_old_tab_does_not_overwrite_a_newer_forecast(season):
    event, client = season.event(), browser_of("ann")
    season.forecast(event, ann=0.2)
    [(fields, _)] = client.get(f"{season.url}forecast/").context["rows"]
    season.forecast(event, ann=0.9)
    client.post(f"{season.url}forecast/", {"e1-was": fields.shown_values, "e1-0": "20"})
    assert event.forecasts.latest("pk").probabilities.tolist() == [0.9]


def test_silent_failure(season):
    season.event(hours=1), season.event(hours=5)
    client, url = browser_of("ann"), f"{season.url}forecast/"
    shown = {
        f"e{fields.event.number}-was": fields.shown_values
        for fields, _ in client.get(url).context["rows"]
    }
    season.wait(hours=2)
    page = text_of(client.post(url, shown | {"e1-0": "37", "e2-0": "64"}))
    assert "Not saved. This event closed" in page
    assert 'value="37"' in page
    assert [(it.event.number, it.probabilities[0]) for it in Forecast.objects.all()] == [(2, 0.64)]
