"""Carrying a tournament's people into its next season."""

from collections import defaultdict

from django.db.models import Q

from tournament.entries.entering import enter_all
from tournament.entries.fields import set_fields
from tournament.entries.models import EntrantField
from tournament.ledger.writing import Ledger
from tournament.tournaments.models import Tournament


def carry_people(ledger: Ledger, previous: Tournament) -> int:
    """Its organisers, its entrant fields and its entrants. Returns how many entered.

    Whoever an organiser excluded stays behind. Other exclusions are decided afresh.
    """
    tournament = ledger.tournament
    tournament.organisers.add(*previous.organisers.all())
    answers: dict[int, dict[str, str]] = defaultdict(dict)
    for field in previous.entrant_fields.all():
        EntrantField.objects.create(
            tournament=tournament,
            label=field.label,
            is_public=field.is_public,
            is_asked=field.is_asked,
            choices=field.choices,
        )
        for expert_id, value in field.field_values.values_list("entry__expert", "value"):
            answers[expert_id][field.label] = value
    carried = previous.entries.listed().filter(Q(excluded_at=None) | ~Q(exclusion_code=""))
    experts = [it.expert for it in carried.select_related("expert").order_by("number") if it.expert]
    entries = enter_all(ledger, experts)
    set_fields(ledger, {entry: answers[entry.expert_id or 0] for entry in entries})
    return len(entries)
