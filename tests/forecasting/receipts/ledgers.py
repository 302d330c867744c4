"""Small ledgers written by hand. Each record is a pair of the minute and the body."""

from datetime import UTC, datetime, timedelta

from tests.support.tampering import rechained

START = datetime(2027, 1, 4, tzinfo=UTC)
HASH = "a" * 64
TERMS = {
    "rule": "fpl-elf",
    "final_rule": "fpl-elf",
    "parameters": {},
    "scoring": "final",
    "planned_events": None,
    "others_forecast": False,
    "unit": "",
    "round_fee": 0,
    "prize_kind": "ranked",
    "prizes": [],
    "required_share": 0,
    "beacon": False,
    "live_market": False,
}
BANDIT = {"rule": "fpl-elf-eps", "final_rule": "fpl-elf-eps", "parameters": {"epsilon": 1}}
TEXTS = {"title": "Rain?", "description": "", "criteria": ""}


def time(minute):
    return f"{START + timedelta(minutes=minute):%Y-%m-%dT%H:%M:%SZ}"


def micros(minute):
    return int(START.timestamp() + 60 * minute) * 10**6


def record(minute, kind, **fields):
    return minute, {"kind": kind, **fields}


FOUNDED = record(0, "tournament", format="truecast-ledger/2", slug="cup", title="", commitment=HASH)


def terms(minute=0, **changed):
    return record(minute, "terms", terms=TERMS | changed)


def start(**changed):
    return [FOUNDED, terms(**changed), record(0, "entries", count=2)]


def event(minute=1, opens=10, closes=20, due=30, **fields):
    times = {"opens_at": time(opens), "closes_at": time(closes), "due_at": time(due)}
    usual = {"event": 1, "question": {"type": "binary"}, "unit": "", "group": "", "imported": False}
    return record(minute, "event", **TEXTS | times | usual | {"commitment": HASH} | fields)


def edit(minute, closes, due=None):
    moved = {"closes_at": time(closes)} | ({"due_at": time(due)} if due else {})
    return record(minute, "edit", event=1, reason="", **TEXTS, **moved)


def close(minute=20, given=((1, 15, [500_000]),), **fields):
    entries, minutes, forecasts = map(list, zip(*given, strict=True)) if given else ([], [], [])
    lists = {"entries": entries, "times": [*map(micros, minutes)], "forecasts": forecasts}
    return record(minute, "close", **{"event": 1} | lists | fields)


def result(minute=25, known=25, **fields):
    usual = {"event": 1, "status": "resolved", "outcome": "yes", "losses": [25 * 10**10] * 2}
    rest = {"known_at": known and time(known), "reason": "", "imported": False}
    return record(minute, "resolution", **usual | rest | fields)


def annulment(minute=25, **fields):
    return result(minute, None, **{"status": "annulled", "outcome": None, "losses": []} | fields)


def inputs(minute, number=1):
    return record(minute, "inputs", event=number, inputs_hash=HASH, beacon_round=None)


def draw(minute, beacon=None):
    outcome = {"ranking": [], "explored": None, "awards": []}
    return record(minute, "draw", event=1, secret=HASH, beacon=beacon, outcome=outcome, fee=0)


def export(*records):
    names = ["Ann"] * sum(body.get("count", 0) for _, body in records if body.get("count", 0) < 9)
    lines = [{"at": time(minute), "body": body} for minute, body in records]
    return rechained([*lines, {"names": names}])
