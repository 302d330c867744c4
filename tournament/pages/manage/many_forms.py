"""The confirmation of each action on many events."""

from collections.abc import Mapping
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django import forms
from django.db import transaction
from django.utils import timezone

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.text import fold
from forecasting.receipts.canonical import sha256
from tournament.entries.invites import not_yet_in
from tournament.events import conditions, ordering, planning
from tournament.events.edits import Change
from tournament.events.models import Event
from tournament.events.plans import check_year, plan_of
from tournament.events.status import Status
from tournament.pages.change_forms import ChangeForm, Fact
from tournament.pages.formatting import money
from tournament.pages.forms import ReasonForm, ZonedForm, time_field
from tournament.pages.manage import effects
from tournament.pages.manage.event_form import plan_field
from tournament.resolution import deciding
from tournament.resolution.closing import await_unsealing, stop_forecasts
from tournament.resolution.results import Decision
from tournament.tournaments.models import Tournament


class ManyForm(ChangeForm):
    verb: ClassVar[str]
    explanation: ClassVar[str] = ""
    takes: ClassVar[tuple[Status, ...]] = tuple(Status)
    """Chosen events in any other state are left alone, for the reason in `only`."""
    only: ClassVar[str] = ""
    fact_label: ClassVar[str] = "Event {}"

    def __init__(self, data: Any, tournament: Tournament, chosen: list[Event]) -> None:
        super().__init__(data)
        self.tournament, self.chosen = tournament, chosen
        self.events: list[Event] = []
        self.left: list[int] = []
        for event in chosen:
            if self.applies_to(event):
                self.events.append(event)
            else:
                self.left.append(event.number)

    def applies_to(self, event: Event) -> bool:
        return event.status in self.takes

    @property
    def count(self) -> int:
        return len(self.events)

    @property
    def left_alone(self) -> str:
        return f"{self.only}, so this leaves out {effects.numbered(self.left)}." * bool(self.left)

    @property
    def done(self) -> str:
        """What the message afterwards says beside the effects that it finds by itself."""
        return f"Left out {effects.numbered(self.left)}." * bool(self.left)

    @cached_property
    def consequences(self) -> list[str]:
        """For events that were not chosen."""
        return []

    def fact(self, event: Event) -> Fact:
        """What the action would replace."""
        return event.status.label

    def facts(self) -> Mapping[str, Fact]:
        own = {self.fact_label.format(it.number): self.fact(it) for it in self.chosen}
        return own | {"What else it does": " ".join(self.consequences)}

    def clean(self) -> None:
        if not self.events:
            raise forms.ValidationError(f"Nothing changed. {self.only}.")

    def act(self) -> None:
        """Under the tournament's lock."""
        planning.change_events(self.tournament, {it: self.change(it) for it in self.events})

    def finish(self) -> None:
        """With no lock held, for whatever waits for saves that are still on their way."""

    def change(self, event: Event) -> Change:
        raise NotImplementedError


class _TiedForm(ManyForm):
    """Events that a condition ties together are published together, and withdrawn together."""

    @cached_property
    def _others(self) -> list[Event]:
        changes = {event: self.change(event) for event in self.events}
        try:
            edits = planning.edits_for(self.tournament, changes, timezone.now())
        except InvalidInput:  # the action will say why
            return []
        moved = (it.event for it in edits if it.publish != it.event.is_published)
        return [event for event in moved if event not in changes]

    @property
    def count(self) -> int:
        return len(self.events) + len(self._others)

    @cached_property
    def consequences(self) -> list[str]:
        return [
            f"{effects.titled(it)} is tied by a condition, so it is "
            f"{'withdrawn' if it.is_published else 'published'} too."
            for it in self._others
        ]


class Publishing(_TiedForm):
    verb = "Publish"
    explanation = "Each opens at its own opening time, or now if it has none."
    takes, only = (Status.DRAFT,), "Only a draft can be published"

    def facts(self) -> Mapping[str, Fact]:
        tournament, terms = self.tournament, self.tournament.terms
        prizes = ", ".join(money(prize, terms.unit) for prize in terms.prizes)
        missing = "" if tournament.has_started else not_yet_in(tournament)
        return {**super().facts(), "Prizes": prizes, "Not yet in": missing}

    def change(self, event: Event) -> Change:
        return Change(publish=True)


class Withdrawing(_TiedForm):
    verb = "Withdraw"
    explanation = "They become drafts again."
    takes, only = (Status.SCHEDULED,), "Only a scheduled event can be withdrawn"

    def change(self, event: Event) -> Change:
        return Change(publish=False)


class Tagging(ManyForm):
    verb = "Tag"
    add = forms.CharField(label="Add tags", required=False, help_text="Separated by commas.")
    remove = forms.CharField(label="Remove tags", required=False)

    def fact(self, event: Event) -> Fact:
        return "Chosen"  # tags that are not named stay as they are by then

    def change(self, event: Event) -> Change:
        removed = {fold(tag) for tag in self.cleaned_data["remove"].split(",")}
        tags = [tag for tag in event.tags if tag not in removed]
        return Change(fields={"tags": tags + self.cleaned_data["add"].split(",")})


def _reason_field() -> forms.CharField:
    return forms.CharField(
        required=False, max_length=1000, help_text="Shown in public. Needed if any has opened."
    )


class Grouping(ManyForm):
    verb = "Group"
    explanation = (
        "They leave any group that they are in. A group is fixed by its first result, or with "
        "money at stake when its first event opens. An empty name ungroups them."
    )
    fact_label = "The group of event {}"
    group = plan_field("group")
    reason = _reason_field()

    @cached_property
    def consequences(self) -> list[str]:
        tied = conditions.relatives(self.tournament, dict.fromkeys(self.events, Change()))
        return [
            f"{effects.titled(it)} is tied by a condition, so they stay in one group."
            for it in tied.in_order()
        ]

    def fact(self, event: Event) -> Fact:
        return event.group

    @transaction.atomic
    def act(self) -> None:
        super().act()
        if kept := [it.number for it in self.events if it.group != self.cleaned_data["group"]]:
            raise InvalidInput(
                f"A condition keeps {effects.numbered(kept)} in a group, so nothing changed. "
                "To part a draft from its group, first remove the condition.",
                "group",
            )

    def change(self, event: Event) -> Change:
        data = self.cleaned_data
        return Change(fields={"group": data["group"]}, reason=data["reason"])


class Postponing(ManyForm, ZonedForm):
    verb, button = "Move the close of", "Reschedule"
    explanation = (
        "Give one new close, or a number of days. A due date follows a close that passes it. "
        "In a live market with money at stake, scoring still ends at the first close."
    )
    takes, only = (Status.DRAFT, Status.SCHEDULED, Status.OPEN), "A past close cannot be moved"
    fact_label = "The close of event {}"
    closes_at = time_field(label="New close", required=False)
    days = forms.IntegerField(
        label="Or move each by this many days", required=False, min_value=-3650, max_value=3650
    )
    reason = _reason_field()
    field_order = ["closes_at", "days", "zone", "reason"]

    def fact(self, event: Event) -> Fact:
        return event.closes_at if self.applies_to(event) else "It has closed"

    def change(self, event: Event) -> Change:
        data = self.cleaned_data
        if bool(data["closes_at"]) == bool(data["days"]):
            raise InvalidInput("Give either a new close or a number of days.")
        if data["days"]:
            check_year(event.closes_at, "days")
        closes_at = data["closes_at"] or (
            event.closes_at.astimezone(ZoneInfo(data["zone"])) + timedelta(days=data["days"])
        )
        return Change(fields={"closes_at": closes_at}, reason=data["reason"])


class Moving(ManyForm):
    verb = "Move"
    explanation = "Experts see events in your order. It changes no score."
    fact_label = "The place of event {}"
    after = forms.IntegerField(
        label="Put them after event number",
        help_text="Empty puts them first.",
        required=False,
        min_value=1,
        max_value=limits.EVENTS,
    )

    @cached_property
    def _follows(self) -> dict[int, int]:
        order = self.tournament.events.in_order().values_list("number", flat=True)
        return {number: before for before, number in pairwise(order)}

    @property
    def done(self) -> str:
        moved, after = [it.number for it in self.events], self.cleaned_data["after"]
        return f"Put {effects.numbered(moved)} {f'after event {after}' if after else 'first'}."

    def fact(self, event: Event) -> Fact:
        before = self._follows.get(event.number)
        return f"After event {before}" if before else "First"

    def act(self) -> None:
        number = self.cleaned_data["after"]
        after = self.tournament.events.filter(number=number).first()
        if number and not after:
            raise InvalidInput(f"There is no event {number}.", "after")
        ordering.move_events(self.tournament, self.events, after)


class Closing(ManyForm, ReasonForm):
    verb = "Close"
    explanation = (
        "They close now. That unseals their forecasts and their draws, and cannot be undone."
    )
    takes, only = (Status.OPEN,), "Only an open event can be closed"
    fact_label = "The close of event {}"

    def fact(self, event: Event) -> Fact:
        return event.closes_at if self.applies_to(event) else event.status.label

    def act(self) -> None:
        stop_forecasts(self.tournament, self.events, self.cleaned_data["reason"])

    def finish(self) -> None:
        await_unsealing(self.tournament, self.events)


class Annulling(ManyForm, ReasonForm):
    verb = "Annul"
    explanation = (
        "They will count for nobody, and lose any result. Those that are open close now, for good."
    )
    only = "An event cannot be annulled twice, or before it or its group opens"
    fact_label = "The result of event {}"

    @cached_property
    def _opened_groups(self) -> set[str]:
        return self.tournament.events.opened_groups(self.chosen, timezone.now())

    def applies_to(self, event: Event) -> bool:
        if event.status is Status.SCHEDULED:
            return event.group in self._opened_groups
        return event.status not in (Status.DRAFT, Status.ANNULLED)

    @cached_property
    def consequences(self) -> list[str]:
        return effects.after_annulling(self.tournament, self.events)

    def fact(self, event: Event) -> Fact:
        return effects.result_words(event)

    def act(self) -> None:
        """It all waits for saves, so the action checks `replaces` under its own lock."""

    def finish(self) -> None:
        reason = self.cleaned_data["reason"]
        decisions = {
            it: Decision("annul", reason=reason, replaces=it.stored_result) for it in self.events
        }
        deciding.settle_many(self.tournament, decisions)


class Deleting(ManyForm):
    verb = "Delete"
    explanation = "This cannot be undone."
    takes, only = (Status.DRAFT,), "Only a draft can be deleted"

    def fact(self, event: Event) -> Fact:
        """A thousand drafts' texts would not fit in a form."""
        version = sha256(repr(plan_of(event)).encode())[:6]
        return f"{event.status.label}, “{event.title}”, version {version}"

    def act(self) -> None:
        planning.delete_drafts(self.tournament, self.events)


FORMS: dict[str, type[ManyForm]] = {
    "publish": Publishing,
    "withdraw": Withdrawing,
    "tag": Tagging,
    "group": Grouping,
    "move-close": Postponing,
    "move": Moving,
    "close": Closing,
    "annul": Annulling,
    "delete": Deleting,
}
