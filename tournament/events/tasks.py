from django.db.models import Exists, OuterRef
from django.utils import timezone

from tournament.entries.models import Entry
from tournament.events.edits import Change
from tournament.events.planning import apply_changes
from tournament.ledger.writing import writing
from tournament.machinery.sweeps import sweep
from tournament.tournaments.models import Tournament


def _deserted_tournaments() -> list[int]:
    line_up = Entry.objects.not_excluded().filter(tournament=OuterRef("pk"))
    deserted = Tournament.objects.filter(~Exists(line_up), is_bandit=True, is_staged=False)
    scheduled = deserted.filter(starts_at__gt=timezone.now(), finalised_at=None, copy_of="")
    return list(scheduled.values_list("pk", flat=True))


@sweep(each=_deserted_tournaments, every=10)
def withdraw_from_empty_line_ups(tournament_id: int) -> None:
    """A bandit tournament that opened with nobody on its line-up could never ask anyone."""
    tournament = Tournament.objects.get(pk=tournament_id)
    action = "Withdrew the scheduled events, since nobody is on the line-up"
    with writing(tournament, action=action) as ledger:
        if not tournament.has_started and not tournament.entries.not_excluded().exists():
            scheduled = tournament.events.published()
            apply_changes(ledger, dict.fromkeys(scheduled, Change(publish=False)))
