from django.db.models import Exists, OuterRef
from django.utils import timezone

from tournament.celery import sweep
from tournament.entries.models import Entry
from tournament.events.edits import Change
from tournament.events.planning import apply_changes
from tournament.ledger.writing import writing
from tournament.tournaments.models import Tournament


@sweep(10)
def sweep_empty_rosters() -> None:
    """A bandit tournament that opened with nobody on its roster could never ask anyone."""
    roster = Entry.objects.not_excluded().filter(tournament=OuterRef("pk"))
    deserted = Tournament.objects.filter(~Exists(roster), is_bandit=True, is_staged=False)
    for tournament in deserted.filter(starts_at__gt=timezone.now(), finalised_at=None, copy_of=""):
        action = "Withdrew the scheduled events, since nobody is on the roster"
        with writing(tournament, action=action) as ledger:
            if not tournament.has_started:
                scheduled = tournament.events.published()
                apply_changes(ledger, dict.fromkeys(scheduled, Change(publish=False)))
