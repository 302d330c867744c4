"""What people can do through the pages, and what each of those things is meant to change."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

UNCLOSED = {"draft", "scheduled", "open"}
SETTLED = {"resolved", "void", "annulled"}
CLOSED = SETTLED | {"closed"}
ANY = UNCLOSED | CLOSED

_OPENING = "is_published opens_at reveals_at"
_RESULT = {"means": "result", "brings": "result closes_at reveals_at"}
"""A result may close and annul the events that are conditional on it."""


@dataclass(frozen=True)
class Move:
    page: str
    """Under the tournament. `{e}` is the event, `{pair}` it and another, and `{n}` an entry."""
    typed: Callable = lambda dice, event: {}
    means: str = ""
    """The stored fields that it is aimed at. One that changed meanwhile must be asked about."""
    brings: str = ""
    """Those that may follow, on any event. Everything else must stay as it is."""
    suits: frozenset | set = frozenset(ANY)
    """The statuses of the events that it is usually tried on."""
    having: str = "csrfmiddlewaretoken"
    """A field that tells its form from the page's others."""
    sent_to: str = ""
    by: tuple = ("organiser", "helper")


def word(dice):
    return f"w{dice.randrange(10**6)}"


def minute(moment):
    return f"{moment:%Y-%m-%dT%H:%M}"


def soon(dice):
    return minute(timezone.now() + timedelta(minutes=dice.randint(20, 200)))


def reasoned(typed=lambda dice, event: {}):
    return lambda dice, event: {"reason": word(dice)} | typed(dice, event)


def text(field, **more):
    return lambda dice, event: {field: word(dice)} | more


def edit(field, value=word, brings="", suits=ANY):
    typed = reasoned(lambda dice, event: {field: value(dice), "keep": ""})
    return Move("e/{e}/edit/", typed, field, brings, suits)


def setting(field, *values, brings=""):
    def typed(dice, event):
        return {field: dice.choice(values) if values else word(dice)}

    return Move("manage/settings/", typed, field, brings)


def many(action, typed=lambda dice, event: {}, **more):
    return Move(f"manage/events/{action}/?{{pair}}", reasoned(typed), **more)


def new_event(dice, event):
    close = soon(dice)
    question = dice.choice(
        [
            {"kind": "binary"},
            {"kind": "multiple_choice", "options": "a\nb\nc"},
            {"kind": "numeric", "low": "0", "high": "10"},
        ]
    )
    button = dice.choice([{}, {"draft": ""}])
    return {"title": word(dice), "closes_at": close, "due_at": close} | question | button


def outcome(dice, event):
    outcomes = {"binary": ("yes", "no"), "numeric": ("2", "7")}
    return dice.choice(outcomes.get(event.kind) or event.question.options)


def resolution(dice, event):
    return {"outcome": outcome(dice, event), "timing": "after"}


def known_after(minutes):
    def typed(dice, event):
        known_at = (event.opens_at or timezone.now()) + timedelta(minutes=minutes)
        return resolution(dice, event) | {"timing": "before", "known_at": minute(known_at)}

    return Move("e/{e}/resolve/", reasoned(typed), suits=CLOSED, **_RESULT)


def forecast(dice, event):
    first = dice.randint(1, 40)
    others = len(getattr(event.question, "options", "ab")) - 2
    values = {
        "binary": [first * 2],
        "multiple_choice": [first, 100 - first - others, *[1] * others],
        "numeric": [first / 20, 5, 8],
    }[event.kind]
    return {f"e{event.number}-{place}": str(value) for place, value in enumerate(values)}


def weekly(dice, event):
    return {"until": f"{event.closes_at + timedelta(days=8):%Y-%m-%d}", "draft": ""}


EXPERTS = ("ann", "bo", "cy", "di")

MOVES = {
    "write an event": Move("manage/events/new/", new_event),
    "write a conditional event": Move(
        "e/{e}/conditional/",
        text("title", kind="binary"),
        brings=f"group {_OPENING}",
        suits=UNCLOSED,
    ),
    "repeat": Move("e/{e}/repeat/", weekly),
    "retitle": edit("title"),
    "reword": edit("criteria"),
    "retag": edit("tags"),
    "postpone": edit("closes_at", soon, "due_at reveals_at", UNCLOSED),
    "publish": many("publish", means="is_published", brings=_OPENING, suits={"draft"}),
    "withdraw": many("withdraw", means="is_published", brings=_OPENING, suits={"scheduled"}),
    "delete": Move("e/{e}/delete/", means="exists", suits={"draft"}),
    "tag": many("tag", text("add"), brings="tags"),
    "group": many("group", text("group"), means="group", brings="group", suits=UNCLOSED),
    "move closes": many(
        "move-close",
        lambda dice, event: dice.choice([{"closes_at": soon(dice)}, {"days": "1"}]),
        means="closes_at",
        brings="due_at reveals_at",
        suits=UNCLOSED,
    ),
    "add options": Move(
        "e/{e}/options/",
        reasoned(text("options", **{"from": "c"})),
        brings="question",
        suits={"open"},
    ),
    "reorder": many("move"),
    "close": Move("e/{e}/close/", reasoned(), "closes_at", suits={"open"}),
    "close many": many("close", means="closes_at", suits={"open"}),
    "resolve": Move("e/{e}/resolve/", reasoned(resolution), suits=CLOSED, **_RESULT),
    "resolve as known at the opening": known_after(0),
    "resolve as known midway": known_after(5),
    "resolve many": many(
        "resolve",
        lambda dice, event: {f"{event.number}-outcome": outcome(dice, event), "in_time": "on"},
        suits={"closed"},
        **_RESULT,
    ),
    "annul": Move("e/{e}/annul/", reasoned(), suits=CLOSED | {"open"}, **_RESULT),
    "annul many": many("annul", suits=CLOSED, **_RESULT),
    "take back": Move("e/{e}/take-back/", reasoned(), suits=SETTLED, **_RESULT),
    "ask again": Move(
        "e/{e}/ask-again/",
        reasoned(lambda dice, event: {"closes_at": soon(dice)}),
        suits=CLOSED,
        **_RESULT,
    ),
    "rename": setting("title"),
    "describe": setting("description"),
    "hide places": setting("shown_places", "", "1", "2"),
    "change the prize": setting("prizes", "70", "90.01", "200"),
    "change the fee": setting("round_fee", "1", "2.50", "3"),
    "name a team": Move("manage/people/{n}/", text("{team}"), "team", having="{team}"),
    "exclude": Move(
        "manage/people/{n}/",
        reasoned(),
        brings="excluded_at",
        having="reason",
        sent_to="manage/people/{n}/exclude/",
    ),
    "merge": Move(
        "manage/people/{n}/merge/?into=3", reasoned(), brings="excluded_at team forecast"
    ),
    "remove": Move(
        "manage/people/{n}/",
        reasoned(),
        brings="excluded_at team",
        sent_to="manage/people/{n}/remove/",
    ),
    "approve": Move(
        "manage/people/",
        lambda dice, event: {"approve_up_to": str(10**8)},
        brings="is_waiting",
        sent_to="manage/people/requests/",
    ),
    "finalise": Move("manage/finalise/", suits=set()),
    "apply": Move("join/", by=("di",)),
    "forecast": Move(
        "forecast/", forecast, brings="forecast", suits={"open"}, having="e{e}-0", by=EXPERTS
    ),
    "comment": Move("e/{e}/", text("text"), having="text", sent_to="e/{e}/comments/", by=EXPERTS),
}
