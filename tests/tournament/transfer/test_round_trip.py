"""A tournament's exported events and forecasts give its losses again, wherever they are read."""

import json
import random
from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.files.contest import read_contest
from forecasting.files.reading import BadFile
from forecasting.files.rows import Upload
from forecasting.questions import Binary, Date, Discrete, MultipleChoice, Numeric, on_grid
from forecasting.report.results import Side
from forecasting.report.scored import Scored
from forecasting.report.sources import of_contest
from tests.tournament.amendments.checks import verified
from tests.tournament.events.steps import MONEY, change, fresh
from tests.tournament.season import browser_of, text_of, work
from tests.tournament.transfer.test_exports import download, rows_of
from tests.tournament.transfer.uploads import Review
from tournament.amendments.options import add_options
from tournament.commands.cli import main
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.forecasts.submitting import NewForecast, submit
from tournament.resolution.closing import close_now
from tournament.tournaments.models import Tournament
from tournament.transfer.contests import import_contest

AWKWARD = ["Red | away", "a|b", "annulled", "None", "=1+1", "'=x", "1,5", "1.500", "-3", '["x"]', "Total", "Zoë", "yes"]  # fmt: skip
RANGES = [Numeric("-5", "1.125"), Numeric("0", "2000", True), on_grid(Numeric("0", "9")), Discrete("0", "9"), Date("2027-01-01", "2027-12-31")]  # fmt: skip
AVERAGE = {"scoring": "average"}
BLIND = {**AVERAGE, "live_market": True, "blind_share": 50}
TERMS = {"final": {}, "average": AVERAGE, "blind": BLIND, "money": BLIND | MONEY}


def any_value(chance, question):
    return question.value_at(chance.randint(0, 1000) / 1000)


def any_forecast(chance, event):
    question = event.question
    if isinstance(question, Binary):
        return NewForecast(event.number, [chance.choice([0, 1, 0.123457, 0.9])])
    if isinstance(question, MultipleChoice):
        weights = [chance.randint(0, 3) + (not place) for place in range(question.width)]
        return NewForecast(event.number, [weight / sum(weights) for weight in weights])
    values = sorted((any_value(chance, question) for _ in range(3)), key=question.number)
    return NewForecast(event.number, quantiles=values, levels=[0.1, 0.5, 0.9])


def amend(chance, event):
    question, terms = event.question, event.tournament.terms
    unused = [it for it in AWKWARD if it not in getattr(question, "options", AWKWARD)]
    if unused and chance.random() < 0.6:
        add_options(event, [chance.choice(unused)], chance.choice(question.options), "New.")
    elif terms.has_prizes:
        change(event, closes_at=event.closes_at + timedelta(minutes=40))
    else:
        closes_at = timezone.now() + timedelta(minutes=chance.choice([45, 150]))
        change(event, closes_at=closes_at, due_at=closes_at)


def play_any_event(chance, season, question):
    event = season.event(question, hours=1, due=4)
    Event.objects.filter(pk=event.pk).update(key=chance.choice(["", f"{5 - event.number}"]))
    for _ in range(6):
        season.wait(minutes=chance.randint(1, 25))
        if timezone.now() >= fresh(event).closes_at:
            break
        entry = chance.choice(list(season.entries.values()))
        submit(season.tournament, entry, [any_forecast(chance, event)])
        season.wait(seconds=chance.randint(0, 1))
        if chance.random() < 0.5:
            amend(chance, event)
    if chance.random() < 0.3:
        close_now(fresh(event), "Early.")
    season.close(fresh(event))
    outcomes = getattr(event.question, "options", ["yes", "no"] if question == Binary() else None)
    outcome = chance.choice(outcomes) if outcomes else any_value(chance, question)
    ending = chance.choice(["on time"] * 4 + ["early"] * 2 + ["annulled", "never"])
    ending = "on time" if event.number == 2 else ending  # so that something is scored
    if ending == "annulled":
        season.resolve(event, action="annul", reason="Unclear.")
    elif ending != "never":
        share = chance.random() if ending == "early" else 1
        known_at = event.opens_at + (event.closes_at - event.opens_at) * share
        season.resolve(event, outcome, known_at=known_at)


def losses(slug):
    found = (row for row in rows_of("losses", slug) if row["answered"] == "True")
    return sorted((int(row["event"]), row["expert"], float(row["loss"])) for row in found)


def exported():
    return Upload("events.csv", download("events")), Upload("forecasts.csv", download("forecasts"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", TERMS)
def test_the_tables_read_back_to_the_same_losses(start, kind, seed):
    chance, season = random.Random(f"{kind} {seed}"), start(**TERMS[kind])
    for entry, name in zip(season.entries.values(), chance.sample(AWKWARD, 3), strict=True):
        Entry.objects.filter(pk=entry.pk).update(name=name)
    choices = [MultipleChoice(tuple(chance.sample(AWKWARD, 2))) for _ in range(2)]
    for question in (Binary(), *choices, chance.choice(RANGES)):
        play_any_event(chance, season, question)
    season.wait(hours=9)
    contest = read_contest(*exported())
    terms = {name: it for name, it in TERMS[kind].items() if name not in MONEY}
    again = start(slug="again", experts=[], **terms)
    import_contest(again.tournament, contest)
    work("draws")
    assert losses("again") == losses("cup") != []
    assert verified(again).draws == 4

    names = {it.name: number for number, it in enumerate(contest.people, 1)}
    trials, matrix = contest.trials()
    report = Scored(of_contest(contest).evidence)
    places = {event.number: place for place, event in enumerate(report.events)}
    for event, expert, loss in losses("cup"):
        number = names[expert.removeprefix("'")]
        assert matrix[trials.index(event), number - 1] / 10**12 == loss
        if event in places and number in report.latest[places[event]].entries:
            assert report.losses(Side("expert", number))[places[event]] == loss
        else:
            assert contest.events[event - 1].known_at < contest.events[event - 1].closes_at


@pytest.fixture
def files(start, tmp_path):
    """Of a market with a blind part, in which Ann changed her mind."""
    market = start(**BLIND)
    event = market.event(hours=8)
    market.forecast(event, ann=0.1, bo=0.6)
    market.wait(hours=7)
    market.forecast(event, ann=0.9)
    market.close(event)
    market.resolve(event, "yes")
    for upload in exported():
        (tmp_path / upload.name).write_bytes(upload.data)
    return tmp_path / "events.csv", tmp_path / "forecasts.csv"


def test_the_command_founds_a_tournament_that_scores_as_the_files_say(files, truecast):
    truecast("import", *files, "--tournament", "again")
    assert losses("again") == losses("cup")


def test_the_command_can_be_told_to_score_otherwise(files, truecast):
    truecast("import", *files, "--tournament", "again", "--scoring", "final")
    assert losses("again") == [(1, "Ann", 0.01), (1, "Bo", 0.16)]


@pytest.mark.parametrize(("terms", "here"), [({}, "final"), (AVERAGE, "average")])
def test_a_tournament_that_scores_otherwise_says_so_before_it_takes_them(files, start, terms, here):
    again = start(slug="again", experts=[], **terms)
    review = Review(again, file=files[0].read_bytes(), forecasts=files[1].read_bytes())
    assert f"blind share of 50%, and would have {here} scoring here" in review.confirm()
    review.send({"main-columnZ": ""})
    review.confirm()
    assert Tournament.objects.get(slug="again").event_count == 1


def test_an_audit_says_that_it_takes_the_last_forecasts(files, capsys):
    main(["audit", *map(str, files)])
    assert "takes each expert's last forecast" in capsys.readouterr().err


def test_an_older_export_is_said_to_lack_its_scoring():
    old = Upload("events.csv", b"event,closes_at,scheduled_close\n1,2020-01-01,2020-01-01\n")
    [reading] = read_contest(old, None).readings
    assert "does not say how its tournament scored" in reading.notes[-1]


HEADER = "event,options,opens_at,closes_at,added_options,tournament_scoring,blind_share\n"


def added(at="2020-01-02T00:00:00Z", option="c"):
    return json.dumps([{"at": at, "catch_all": "b", "options": [option]}]).replace('"', '""')


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("2020-01-01,2020-01-03,,best,", "“best” is not final or average"),
        ("2020-01-01,2020-01-03,,average,101", "“101” is not a whole number"),
        (",2020-01-03,,average,", "needs opens_at and closes_at"),
        ("2020-01-09,2020-01-03,,average,", "close must come after the opening"),
        ("2020-01-01,2020-01-03,c,,", "not as an export writes it"),
        (f'2020-01-01,2020-01-03,"{added(option="z")}",,', "last of the event's options"),
        (f'2020-01-01,2020-01-03,"{added(at="2020-01-02T00:00:00")}",,', "Give each a time"),
    ],
)
def test_a_damaged_cell_is_named(cells, cause):
    with pytest.raises(BadFile, match=cause):
        read_contest(Upload("events.csv", f"{HEADER}1,a|b|c,{cells}\n".encode()), None)


def test_options_that_history_gained_are_shown_and_are_no_intervention(season):
    events = f'{HEADER}1,a|b|c,2020-01-01,2020-01-03,"{added()}",,\n'
    Review(season, file=events).confirm()
    assert "Added out of “b”: c" in text_of(browser_of().get("/t/cup/e/1/"))
    assert not verified(season).interventions


def test_an_outcome_that_waits_for_its_condition_is_not_scored_unasked():
    rows = b"event,outcome,condition_event\n1,,\n2,yes,1\n"
    with pytest.raises(BadFile, match="counts only once it is decided"):
        read_contest(Upload("events.csv", rows), None)
