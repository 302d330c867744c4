"""Ask again: a closed event is annulled, and a copy opens with each expert's last forecast.

A close cannot be undone, since it unsealed the forecasts and held a draw.
"""

from dataclasses import replace
from datetime import datetime

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.units import microseconds
from tournament.arrays import pack
from tournament.events.models import Event, StoredResult
from tournament.events.planning import NewEvent, add_new_events
from tournament.events.plans import Plan, check_year
from tournament.events.repeating import copied_plan, fitted, html_of
from tournament.events.status import Status
from tournament.forecasts.models import Forecast
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.storage import insert_rows
from tournament.machinery.texts import check_text
from tournament.resolution.closing import await_unsealing
from tournament.resolution.deciding import annul_failed_conditionals
from tournament.resolution.results import Decision, has_failed_condition, settle_events


def ask_again(
    event: Event,
    closes_at: datetime,
    reason: str,
    due_at: datetime | None = None,
    replaces: StoredResult | None = None,
) -> Event:
    """Returns the copy. The same request again, such as a double click, returns the same one."""
    tournament = event.tournament
    check_text(reason, "reason", 1000, required=True)
    check_year(closes_at, "closes_at")
    await_unsealing(tournament, [event])
    with writing(tournament, event, action=f"Asked event {event.number} again") as ledger:
        made = tournament.events.filter(number=event.asked_again_as or 0, closes_at=closes_at)
        if copy := made.first():
            return copy
        check_can_be_asked_again(event, ledger.at)
        plan = _plan_of_copy(event, closes_at, due_at, ledger.at)
        annulment = Decision("annul", reason=reason, code="asked_again", replaces=replaces)
        settle_events(ledger, [(event, annulment)])
        [copy] = add_new_events(ledger, [NewEvent(plan=plan)], html_of(event))
        ledger.append(records.AskedAgain(copy.number, event.number, reason))
        # A program or a file that names the event by its key now means the copy.
        copy.key, copy.position, event.key = event.key, event.position, ""
        event.asked_again_as = copy.number
        copy.save(update_fields=["key", "position"])
        event.save(update_fields=["key", "asked_again_as"])
        _carry_forecasts(ledger, event, copy)
    if event.group:
        annul_failed_conditionals(tournament.events.all())
    return copy


def check_can_be_asked_again(event: Event, now: datetime) -> None:
    status, deciding = event.status_at(now), event.condition_event
    if event.asked_again_as:
        raise InvalidInput(f"This event was already asked again, as event {event.asked_again_as}.")
    if not status.has_opened or status is Status.OPEN:
        raise InvalidInput("This event has not closed. Move its close instead.")
    if event.tournament.is_bandit:
        raise InvalidInput(
            "In bandit mode a new draw says who is asked, so no forecast can be carried over. "
            "Annul the event and duplicate it."
        )
    if has_failed_condition(event):
        raise InvalidInput(
            f"This event's condition was not met. If that is wrong, correct event {deciding} first."
        )
    if deciding and event.tournament.events.unsettled().filter(number=deciding).exists():
        raise InvalidInput(
            f"Resolve event {deciding} first. The copy has no condition, so this one's must be met."
        )


def _plan_of_copy(
    event: Event, closes_at: datetime, due_at: datetime | None, now: datetime
) -> Plan:
    plan = copied_plan(event)
    try:
        due_at = due_at or closes_at + (plan.due_at - plan.closes_at)
    except OverflowError:
        raise InvalidInput("Give a due date: the original's is too far away.", "due_at") from None
    return fitted(replace(plan, closes_at=closes_at, due_at=due_at), now)


def _carry_forecasts(ledger: Ledger, event: Event, copy: Event) -> None:
    """Not for those who have left, or whose accounts are gone."""
    present = ledger.tournament.entries.filter(expert__isnull=False)
    ids = dict(present.values_list("number", "pk"))
    latest = submissions_of([event], Forecast.objects.filter(entry__in=present))[event.pk].latest()
    rows = latest.values
    if getattr(event.question, "grid", False) and len(rows):  # as the first release stored them
        rows = copy.question.forecasts(event.question.probabilities(rows))
    at = microseconds(ledger.at)
    carried = zip(latest.entries.tolist(), copy.question.listed(rows), strict=True)
    insert_rows(
        Forecast,
        ("event_id", "entry_id", "at", "values"),
        [(copy.pk, ids[entry], at, pack(row)) for entry, row in carried],
    )
