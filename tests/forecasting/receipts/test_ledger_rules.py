"""One ledger for each of the verifier's checks, in which only the last record is not allowed."""

import re

import pytest

from forecasting import limits
from forecasting.errors import VerificationFailed
from forecasting.receipts import chronicle
from tests.forecasting.receipts.files import check
from tests.forecasting.receipts.ledgers import (
    BANDIT,
    FOUNDED,
    annulment,
    close,
    draw,
    edit,
    event,
    export,
    inputs,
    record,
    result,
    start,
    terms,
    time,
)
from tests.support.loopback import DRAND_ROUNDS

START = start()
OPEN = [*START, event()]
CLOSED = [*OPEN, close()]
SETTLED = [*CLOSED, result()]
GROUP = [*START, event(group="g"), event(event=2, group="g", opens=40, closes=50, due=50)]
IF_YES = {"event": 2, "condition": {"event": 1, "outcome": "yes"}}
PAIR = [*START, event(group="g"), event(group="g", **IF_YES), close(), close(event=2)]
NUMBER = {"type": "numeric", "low": "0", "high": "10", "log": False}
CHOICE = {"type": "multiple_choice", "options": ["a", "b"]}
WAITING = [*START, record(1, "entries", count=1, waiting=True)]
ADMISSION = record(2, "admission", entries=[3])
EXCLUSION = record(1, "exclusion", entry=1, reason="")
MONEY = {"prizes": [100], "unit": "EUR"}
PAID = [*start(**MONEY), event()]
CHOOSING = [*START, event(question=CHOICE)]
COPY = event(26, 26, 40, 40, event=2)
AGAIN = record(26, "again", event=2, original=1, reason="")
ASKED_AGAIN = [*CLOSED, annulment(), COPY, AGAIN]
LATE_ROUND = {"round": 10**9, "signature": DRAND_ROUNDS[42]}


def amended(minute, closes, **fields):
    return minute, edit(minute, closes)[1] | fields


def options(minute, **fields):
    usual = {"event": 1, "options": ["c"], "catch_all": "b", "reason": ""}
    return record(minute, "options", **usual | fields)


def withdrawal(minute, number=1):
    return record(minute, "withdrawal", event=number)


FORBIDDEN = {
    "a first record that founds nothing": ([record(0, "final")], "starts with its tournament"),
    "a second founding": ([*START, FOUNDED], "only one tournament record"),
    "a needless upgrade": (
        [*START, record(1, "upgrade", format="truecast-ledger/2")],
        "already had that version",
    ),
    "a time that falls": ([*OPEN, record(0, "entries", count=1)], "dated before"),
    "a time with an offset": (
        [*START, event(closes_at="2027-01-03T19:20:00-05:00")],
        "not in UTC",
    ),
    "an optional field at its default": ([*START, event(condition=None)], "not canonical"),
    "an unknown field": ([*START, record(1, "entries", count=1, note="")], "unknown field"),
    "a missing field": ([*START, record(1, "exclusion", entry=1)], "missing required"),
    "an unknown reason code": ([*START, (1, EXCLUSION[1] | {"code": "whim"})], "enum"),
    "a number spelt otherwise": ([*START, event(question=NUMBER | {"high": "1_0"})], "regex"),
    "a date spelt otherwise": (
        [
            *START,
            event(question=NUMBER | {"type": "date", "low": "2027-W10-3", "high": "2028-01-01"}),
        ],
        "regex",
    ),
    "a term among the parameters": ([FOUNDED, terms(parameters={"round_fee": 1})], "among the"),
    "terms that the site refuses": ([FOUNDED, terms(required_share=101)], "at most 100%"),
    "a reveal at the opening": ([*START, event(reveals_at=time(10))], "blind part must end"),
    "a reveal at the close": ([*START, event(reveals_at=time(20))], "blind part must end"),
    "fewer events written than published": (
        [*START, *(event(event=number) for number in range(1, 53)), terms(2, written_events=51)],
        "said to be written",
    ),
    "an unknown eligibility rule": ([*SETTLED, record(30, "final", eligibility=2)], "enum"),
    "terms after an opening": ([*OPEN, terms(10)], "after an event opened"),
    "bandit terms over a group": ([*GROUP, terms(2, **BANDIT)], "no groups"),
    "too many entries": ([*START, record(1, "entries", count=10**6)], "at most 100,000"),
    "admitting one who never waited": ([*WAITING, record(2, "admission", entries=[1])], "not wait"),
    "admitting twice": ([*WAITING, ADMISSION, ADMISSION], "not waiting"),
    "excluding entry 0": ([*START, (1, EXCLUSION[1] | {"entry": 0})], "no such entry"),
    "excluding an unknown entry": ([*START, (1, EXCLUSION[1] | {"entry": 3})], "no such entry"),
    "excluding twice": ([*START, EXCLUSION, EXCLUSION], "already excluded"),
    "an event before the terms": ([FOUNDED, event()], "not yet set"),
    "event 0": ([*START, event(event=0)], "numbered from 1"),
    "publishing twice": ([*OPEN, event()], "already published"),
    "a close at the opening": ([*START, event(closes=10)], "out of order"),
    "a due date before the close": ([*START, event(due=19)], "out of order"),
    "a planned close of a live event": ([*START, event(scheduled_close=time(25))], "planned close"),
    "a planned close after the due date": (
        [*START, event(imported=True, scheduled_close=time(31))],
        "planned close",
    ),
    "a new commitment": (
        [*OPEN, withdrawal(2), event(3, commitment="b" * 64)],
        "commitment changed",
    ),
    "publishing after the opening": ([*START, event(11)], "commitment came after"),
    "a group in bandit mode": ([*start(**BANDIT), event(group="g")], "no groups"),
    "imported history in bandit mode": ([*start(**BANDIT), event(imported=True)], "no imported"),
    "an import after a draw": (
        [*CLOSED, inputs(20), event(21, event=2, imported=True)],
        "after a draw",
    ),
    "a new member of an opened group": (
        [*start(**MONEY), event(group="g"), event(11, 40, 50, 50, event=3, group="g")],
        "changed after one had opened",
    ),
    "a new member of a group with a result": (
        [*GROUP, close(), result(), event(26, 40, 50, 50, event=3, group="g")],
        "after one had a result",
    ),
    "leaving a group with a result": (
        [*GROUP, close(), result(), amended(26, 50, event=2, group="")],
        "after one had a result",
    ),
    "joining a group with a result": (
        [
            *GROUP,
            event(1, 10, 50, 50, event=3),
            close(),
            result(),
            amended(26, 50, event=3, group="g"),
        ],
        "after one had a result",
    ),
    "a group after a result": ([*SETTLED, amended(26, 20, group="g")], "group changed after a"),
    "grouping a bandit's event": (
        [*start(**BANDIT), event(), amended(15, 20, group="g")],
        "no groups",
    ),
    "a group with money at stake": (
        [*PAID, amended(15, 20, group="g")],
        "group changed with money",
    ),
    "a unit with money at stake": ([*PAID, amended(15, 20, unit="km")], "unit changed with money"),
    "a due date after a result": ([*SETTLED, edit(26, 20, 40)], "moved after a result"),
    "a due date mended to before the close": ([*OPEN, edit(15, 20, 19)], "before the close"),
    "options for yes or no": ([*OPEN, options(15)], "has no options"),
    "options at the close": ([*CHOOSING, options(20)], "added after the close"),
    "options that are dated back": (
        [*CHOOSING, options(15, added_at=time(12))],
        "only imported history can date",
    ),
    "dated options after history's close": (
        [
            *START,
            event(question=CHOICE, imported=True),
            close(given=[]),
            options(21, added_at=time(12)),
        ],
        "added after the close",
    ),
    "options out of no option": ([*CHOOSING, options(15, catch_all="z")], "not one of the options"),
    "an option twice": ([*CHOOSING, options(15, options=["A"])], "must all differ"),
    "no options": ([*CHOOSING, options(15, options=[])], "at least one new option"),
    "a forecast that was not split": (
        [*CHOOSING, options(16), close(20, [(1, 15, [500_000] * 2)])],
        "exactly 3 probabilities",
    ),
    "asking again what counts": ([*SETTLED, COPY, AGAIN], "was not annulled"),
    "asking again twice": ([*ASKED_AGAIN, AGAIN], "already asked again"),
    "a result for what was asked again": ([*ASKED_AGAIN, result(27)], "already asked again"),
    "a copy that has closed": (
        [*CLOSED, annulment(), record(26, "again", event=1, original=1, reason="")],
        "copy had already closed",
    ),
    "withdrawing an unknown event": ([*START, withdrawal(1)], "not published"),
    "withdrawing at the opening": ([*OPEN, withdrawal(10)], "already opened"),
    "withdrawing from an opened group": ([*GROUP, withdrawal(11, 2)], "members of a group changed"),
    "moving a close as it passes": ([*OPEN, edit(20, 25)], "after it had passed"),
    "moving a close into the past": ([*OPEN, edit(15, 14)], "into the past"),
    "moving a close to the opening": ([*OPEN, edit(5, 10)], "into the past"),
    "moving a close past the due date": ([*OPEN, edit(15, 31)], "too far ahead"),
    "a longer window under average": (
        [*start(scoring="average", **MONEY), event(), edit(15, 21)],
        "too far",
    ),
    "a due date that moves alone": ([*PAID, edit(15, 20, 31)], "without its close"),
    "a due date that moves further than its close": ([*PAID, edit(15, 25, 36)], "without its"),
    "a due date that is stated but stays": ([*PAID, edit(15, 25, 30)], "without its close"),
    "a due date that comes nearer": ([*PAID, edit(15, 18, 28)], "without its close"),
    "counting before the close": ([*OPEN, close(19)], "before the close"),
    "calling off an event that can be withdrawn": ([*OPEN, close(5, ())], "before the close"),
    "calling off a member that has opened": ([*GROUP, close(40, (), event=2)], "before the close"),
    "calling off a member with forecasts": (
        [*GROUP, close(11, [(1, 45, [0])], event=2)],
        "before the close",
    ),
    "counting twice": ([*CLOSED, close()], "already closed"),
    "lists of unequal length": ([*OPEN, close(times=[])], "differ in length"),
    "a forecast by entry 0": ([*OPEN, close(given=[(0, 15, [0])])], "no such entry"),
    "a forecast by an unknown entry": ([*OPEN, close(given=[(3, 15, [0])])], "no such entry"),
    "a forecast at the close": ([*OPEN, close(given=[(1, 20, [0])])], "came after the close"),
    "a forecast before the opening": ([*OPEN, close(given=[(1, 9, [0])])], "came early"),
    "a forecast of the wrong length": ([*OPEN, close(given=[(1, 15, [0, 0])])], "exactly 1"),
    "a probability above 1": ([*OPEN, close(given=[(1, 15, [10**6 + 1])])], "between 0% and"),
    "options that do not add up": (
        [*START, event(question=CHOICE), close(given=[(1, 15, [500_000, 500_001])])],
        "do not add up",
    ),
    "unsorted forecasts": ([*OPEN, close(given=[(2, 15, [0]), (1, 15, [0])])], "out of form"),
    "a revision under final": ([*OPEN, close(given=[(1, 14, [0]), (1, 15, [0])])], "out of form"),
    "a condition outside the group": ([*OPEN, event(**IF_YES), close(event=2)], "not in one group"),
    "a condition on itself": (
        [*START, event(group="g", condition=IF_YES["condition"]), close()],
        "not in one group",
    ),
    "a result before the count": ([*OPEN, result()], "not yet closed"),
    "a result with no outcome": ([*CLOSED, result(outcome=None)], "outcome is missing"),
    "a result with no time": ([*CLOSED, result(known=None)], "outcome is missing"),
    "an outcome known in the future": ([*CLOSED, result(known=26)], "after it was recorded"),
    "an outcome spelt otherwise": (
        [*START, event(question=NUMBER), close(given=()), result(outcome="1e0")],
        "one spelling",
    ),
    "scoring an event that is void": ([*CLOSED, result(known=19)], "wrongly void, or not"),
    "voiding an event that scores": ([*CLOSED, result(status="void", losses=[])], "wrongly void"),
    "an annulment with an outcome": ([*CLOSED, annulment(outcome="yes")], "should be no outcome"),
    "an annulment with a time": ([*CLOSED, annulment(known_at=time(25))], "should be no outcome"),
    "other losses": ([*CLOSED, result(losses=[25 * 10**10, 0])], "losses are not those"),
    "an imported result of a live event": ([*CLOSED, result(imported=True)], "was not imported"),
    "an imported correction": (
        [*START, event(imported=True), close(), result(), result(imported=True)],
        "already had a result",
    ),
    "an imported result after a draw": (
        [*START, event(imported=True), close(), inputs(20), result(imported=True)],
        "after a draw",
    ),
    "a final with no terms": ([FOUNDED, record(1, "final")], "not yet set"),
    "a final before a result": ([*CLOSED, record(30, "final")], "not yet settled"),
    "a final after a take-back": (
        [*SETTLED, annulment(status="taken_back"), record(30, "final")],
        "not yet settled",
    ),
    "a final in which an event whose condition failed counts": (
        [*PAIR, result(outcome="no"), result(event=2), record(30, "final")],
        "condition was not met",
    ),
    "a change after the final": (
        [*SETTLED, record(30, "final"), annulment(31)],
        "already finalised",
    ),
    "the final's inputs too early": ([*SETTLED, inputs(30, 0)], "not yet finalised"),
    "a bandit's final with a round held back": (
        [
            *start(**BANDIT),
            event(),
            inputs(10),
            close(),
            result(),
            record(30, "final"),
            inputs(30, 0),
        ],
        "not yet revealed",
    ),
    "inputs before the count": ([*OPEN, inputs(20)], "not yet closed"),
    "inputs before a called-off event's close": (
        [*GROUP, close(11, (), event=2), inputs(12, 2)],
        "not yet closed",
    ),
    "a bandit's inputs before the opening": (
        [*start(**BANDIT), event(), inputs(9)],
        "not yet open",
    ),
    "inputs twice": ([*CLOSED, inputs(20), inputs(21)], "already announced"),
    "a draw with no inputs": ([*CLOSED, draw(21)], "not announced"),
    "a second draw": ([*CLOSED, inputs(20), draw(21), draw(22)], "already held"),
    "a bandit's secret before the close": (
        [*start(**BANDIT), event(), inputs(10), draw(11)],
        "revealed before the close",
    ),
    "an unannounced beacon round": ([*CLOSED, inputs(20), draw(21, LATE_ROUND)], "another beacon"),
    "a beacon round before its time": (
        [*CLOSED, (20, inputs(20)[1] | {"beacon_round": 10**9}), draw(21, LATE_ROUND)],
        "did not exist yet",
    ),
    "a pass while the final draw waits": (
        [*SETTLED, record(30, "final"), inputs(30, 0), record(31, "pass", entry=1, reason="")],
        "not yet held",
    ),
    "a pass before the final draw": (
        [*SETTLED, record(30, "final"), record(31, "pass", entry=1, reason="")],
        "not yet held",
    ),
}
ALLOWED = {
    "publishing at the opening": [*START, event(10)],
    "a member that is published as its group opens": [*GROUP, event(10, event=3, group="g")],
    "a forecast at the opening": [*OPEN, close(given=[(1, 10, [0])])],
    "closing now": [*OPEN, edit(15, 15), close(15, ())],
    "a close that moves to the due date": [*OPEN, edit(15, 30)],
    "a due date that moves with its close": [*PAID, edit(15, 40, 50), edit(16, 50)],
    "a due date mended after the close": [*CLOSED, edit(21, 20, 20)],
    "a new member of an opened group": [*GROUP, event(11, 40, 50, 50, event=3, group="g")],
    "options just before the close": [*CHOOSING, options(19)],
    "asking again": ASKED_AGAIN,
    "calling off a member of an opened group": [
        *GROUP,
        close(11, (), event=2),
        annulment(11, event=2),
    ],
    "an outcome known at the close": [*CLOSED, result(known=20)],
    "a condition that is met": [*PAIR, result(), result(event=2), record(30, "final")],
    "annulling an event whose condition failed": [
        *PAIR,
        result(outcome="no"),
        annulment(event=2),
        record(30, "final"),
    ],
    "admitting an applicant": [*WAITING, ADMISSION],
}


@pytest.mark.parametrize("name", FORBIDDEN)
def test_a_record_that_was_not_allowed_is_refused(name):
    records, cause = FORBIDDEN[name]
    with pytest.raises(VerificationFailed, match=rf"^Record {len(records)}\b.*{re.escape(cause)}"):
        check(export(*records))


@pytest.mark.parametrize("name", ALLOWED)
def test_a_record_at_the_edge_of_the_rules_is_taken(name):
    assert check(export(*ALLOWED[name])).name == "cup"


def test_a_called_off_event_s_close_cannot_move():
    moved = 12, edit(12, 45)[1] | {"event": 2}
    with pytest.raises(VerificationFailed, match="after it had passed"):
        check(export(*GROUP, close(11, (), event=2), moved))


def test_an_event_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "EVENTS", 1)
    with pytest.raises(VerificationFailed, match=r"Record 5 .* at most 1 events"):
        check(export(*OPEN, event(event=2)))


@pytest.mark.parametrize(
    ("more", "place"), [(result(), "Record 7"), (record(26, "entries", count=1), "The export")]
)
def test_a_ledger_with_more_results_than_fit_in_memory_is_refused(monkeypatch, more, place):
    monkeypatch.setattr(chronicle, "_MOST_LOSS_CELLS", 2)
    assert check(export(*SETTLED))
    with pytest.raises(VerificationFailed, match=f"{place}.*too many results"):
        check(export(*SETTLED, more))
