"""What a report is of, and whether that has changed."""

import hashlib
from datetime import datetime

import msgspec

from tournament.entries.models import FieldValue
from tournament.standings.leaderboard import Span
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered


class Scope(msgspec.Struct, frozen=True, omit_defaults=True):
    """A tournament's report narrowed by the leaderboard's filters, or widened for a profile."""

    tag: str = ""
    since: datetime | None = None
    until: datetime | None = None
    field: int = 0
    """An entrant field's id."""
    value: str = ""
    who: str = ""
    others: tuple[int, ...] = ()
    """The ids of further tournaments. With these, an expert's number is their account's id."""
    shows_small_crowds: bool = False
    """For organisers, where rows are hidden."""

    @property
    def span(self) -> Span:
        return Span(self.tag, self.since, self.until)

    @property
    def key(self) -> str:
        return msgspec.json.encode(self).decode()


WHOLE = Scope()


def fingerprint_of(tournament: Tournament, scope: Scope) -> str:
    """It changes with whatever a report holds, so not with a name, a newcomer or an open event."""
    others = Tournament.objects.filter(pk__in=scope.others).order_by("pk")
    fingerprints = [
        remembered(each, "fingerprint", lambda each=each: _fingerprint(each))  # type: ignore[misc]
        for each in (tournament, *others)
    ]
    return _digest(fingerprints)


def _fingerprint(tournament: Tournament) -> str:
    events = tournament.events.with_status("resolved").order_by("pk")
    values = FieldValue.objects.filter(field__tournament=tournament, entry__is_waiting=False)
    return _digest(
        tournament.scores_revision,
        tournament.least_crowd,
        list(events.values_list("number", "title", "tag_text", "is_unsealed")),
        list(values.order_by("pk").values_list("field", "entry", "value")),
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
