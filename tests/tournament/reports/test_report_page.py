import csv

import pytest

from tests.tournament.reports.classroom import NAMES, classroom, fetched, read
from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.entries.admission import join
from tournament.entries.fields import define_field, edit_answers
from tournament.reports import asking
from tournament.reports.models import StoredReport

REPORT = "/t/cup/report/"


def table(url, name=None):
    return list(csv.DictReader(read(url, name).lstrip("\ufeff").splitlines()))


def waiting():
    return StoredReport.objects.exclude(asked_at=None).count()


def test_it_is_worked_out_when_read_and_only_then(start):
    season = classroom(start)
    work()
    assert not StoredReport.objects.exists()
    assert "The report is being worked out" in text_of(browser_of().get(REPORT))
    assert "Alba leads with a skill of" in read(REPORT)

    join(season.tournament, account("late"), season.tournament.join_code)
    season.forecast(season.event(hours=99), alba=0.3)
    assert "being worked out" not in text_of(browser_of().get(REPORT))

    season.play(alba=0.9, boris=0.8)
    assert waiting() == 0
    lagging = text_of(browser_of().get(REPORT))
    assert "worked out afresh" in lagging
    assert "all 6 events" in lagging
    assert "skill.csv" not in lagging
    refused = browser_of().get(f"{REPORT}skill.csv")
    assert refused.status_code == 409
    assert "being worked out" in text_of(refused)
    assert "all 7 events" in read(REPORT)
    assert waiting() == 0


@pytest.mark.parametrize("terms", [{}, {"scoring": "average"}])
def test_it_has_the_leaderboard_s_skill_with_bots_that_cannot_win(start, terms):
    account("robot", is_bot=True)
    season = start(experts=["ann", "bo", "robot"], **terms)
    season.play(ann=0.9, bo=0.3, robot=0.7)
    season.play("no", ann=0.4, robot=0.2)
    work()
    board = Api()("get", "tournaments/cup/leaderboard/")["results"]
    reported = {row["expert"]: float(row["skill"]) for row in table(f"{REPORT}experts.csv")}
    assert reported == pytest.approx({row["name"]: row["skill"] for row in board})
    assert [row["expert"] for row in table(f"{REPORT}experts.csv?who=bots")] == ["Robot"]


def test_filters_narrow_the_events_and_the_entries(start):
    classroom(start)
    rows = table(f"{REPORT}experts.csv?tag=odd&field=team&value=RED")
    assert [(row["expert"], row["answered"]) for row in rows] == [
        ("Alba", "3"),
        ("Boris", "3"),
        ("Carmen", "3"),
    ]
    assert "is not a date" in read(f"{REPORT}?since=soon")
    assert "No entry matches" in read(f"{REPORT}?field=Team&value=Green")
    assert "Question 1" in read(f"{REPORT}events/?tag=odd")
    assert "Question 2" not in read(f"{REPORT}events/?tag=odd")


def test_each_chart_downloads(start):
    classroom(start)
    assert f'href="{REPORT}skill.svg"' in read(REPORT)
    assert fetched(f"{REPORT}skill.png").content.startswith(b"\x89PNG")
    drawing = fetched(f"{REPORT}log.svg")
    assert b"1. Alba" in drawing.content
    assert drawing["Content-Disposition"].startswith("attachment")
    assert table(f"{REPORT}skill.csv")[0]["name"] == "1. Alba"
    assert [fetched(REPORT + it).status_code for it in ("skill.pdf", "none.png")] == [404, 404]


def test_filters_cannot_pile_up_work_or_rows(start, monkeypatch):
    monkeypatch.setattr(asking, "MOST_WAITING", 2)
    monkeypatch.setattr(asking, "MOST_KEPT", 3)
    start().play()
    replies = [browser_of().get(f"{REPORT}?until=2030-01-0{day}") for day in (1, 2, 3)]
    assert [it.status_code for it in replies] == [200, 200, 429]
    assert "Many reports are being worked out" in text_of(replies[2])
    assert browser_of().get(REPORT).status_code == 200
    for _ in range(3):
        work()
    for day in range(4, 9):
        read(f"{REPORT}?until=2030-01-0{day}")
    assert StoredReport.objects.count() == 1 + 3


def test_a_private_field_shows_to_organisers_alone_and_at_once(start):
    season = classroom(start)
    assert "Bursary" in read(REPORT, "organiser")
    public = read(REPORT, "alba")
    assert "Pools by Team" in public
    assert [it for it in ("Grant", "Bursary", "Solo") if it in public] == []
    assert fetched(f"{REPORT}pools2.csv", "organiser").status_code == 200
    assert fetched(f"{REPORT}pools2.csv", "alba").status_code == 404
    assert "no public entrant field" in read(f"{REPORT}?field=Grant&value=Bursary", "alba")
    define_field(season.tournament, "Team", is_public=False)
    assert "Pools by" not in text_of(browser_of().get(REPORT))


def test_a_changed_field_is_worked_out_afresh(start):
    season = classroom(start)
    assert "4 members" not in read(REPORT)
    edit_answers(season.entries["greta"], {"Team": "Blue"})
    assert "4 members" in read(REPORT)


@pytest.mark.parametrize("places", [0, 1])
def test_hidden_rows_stay_hidden_everywhere(start, places):
    classroom(start, shown_places=places)
    ends = ("", "experts/", "events/", "compare/", "experts.csv", "skill.csv", "log.csv")
    urls = [REPORT + end for end in (*ends, "skill.svg", "?value=Red", "experts.csv?value=Red")]
    for reader, own in ((None, set()), ("esme", {"esme"}), ("organiser", set(NAMES))):
        text = " ".join(read(url, reader) for url in urls)
        assert {name for name in NAMES if name.title() in text} == own | set(NAMES[:places])
    assert ("does not show who leads" in read(REPORT, "esme")) == (places == 0)


def test_a_filter_cannot_single_out_a_hidden_expert(start):
    classroom(start, shown_places=1)
    for end in ("", "events/", "events.csv"):
        text = read(f"{REPORT}{end}?field=Team&value=Solo", "esme")
        assert "would give them away" in text
        assert "Question 1" not in text
    assert "Question 1" in read(f"{REPORT}events/?field=Team&value=Solo", "organiser")


def test_tournaments_with_nothing_to_report_get_a_sentence(start):
    season = start(experts=["ann"])
    assert "nothing to report" in read(REPORT)
    event = season.event()
    season.forecast(event, ann=0.5)
    season.close(event)
    season.resolve(event, action="annul")
    assert "nothing to report" in read(REPORT)
    assert "nothing to report" in read(f"{REPORT}compare/")
    season.play(ann=0.8)
    assert "Ann is the only expert" in read(REPORT)
    start("bandit", rule="fpl-elf-eps", epsilon=500_000)
    assert "Only one expert forecasts each event" in read("/t/bandit/report/")


def test_a_sealed_forecast_is_in_nothing_that_is_stored(season):
    def stored():
        StoredReport.objects.all().delete()
        read(REPORT)
        report = StoredReport.objects.get()
        sides = report.sides.order_by("side_key").values_list("packed", flat=True)
        return (
            report.fingerprint,
            report.summary,
            report.experts,
            report.events,
            [*map(bytes, sides)],
        )

    season.play()
    sealed = season.event(hours=9)
    before = stored()
    season.forecast(sealed, ann=0.73, bo=0.1)
    assert stored() == before
    assert before[1].forecasts == 3


def test_a_token_downloads_and_a_limited_one_gets_no_hidden_row(start):
    start(profile={"shown_places": 1}).play()
    read(REPORT)
    read(REPORT, "organiser")
    for scope, lines in (("full", 4), ("forecast", 2)):
        reply = Api("organiser", scope).client.get(f"{REPORT}experts.csv")
        assert len(text_of(reply).splitlines()) == lines
