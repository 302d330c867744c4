"""Actions say what was done. The edge that called them has said by whom."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import msgspec

from tournament.activity.differences import Difference
from tournament.activity.models import Action

_actor_id: ContextVar[Callable[[], int | None]] = ContextVar("actor_id", default=lambda: None)


@contextmanager
def acting_as(actor_id: Callable[[], int | None]) -> Iterator[None]:
    """It takes a function because the API learns whose token it has only inside the view."""
    before = _actor_id.set(actor_id)
    try:
        yield
    finally:
        _actor_id.reset(before)


def log_action(
    what: str,
    tournament_id: int | None = None,
    seqs: range = range(0),
    differences: Sequence[Difference] = (),
) -> None:
    Action.objects.create(
        tournament_id=tournament_id,
        actor_id=_actor_id.get()(),
        what=what,
        first_seq=seqs.start,
        record_count=len(seqs),
        differences=msgspec.to_builtins(differences),
    )
