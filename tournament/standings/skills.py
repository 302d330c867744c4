"""Each entry's skill, fitted to the forecasts that were given (docs/reference/report.md)."""

from collections.abc import Hashable
from importlib import import_module

import numpy as np
from django.db.models import Q

from forecasting.units import WORST, Floats, Ints
from tournament.entries.models import Entries
from tournament.events.stretches import stretches_of
from tournament.tournaments.models import Tournament

SKILL = ("skill", "skill_low", "skill_high")
_DIGITS = 9
"""Equal experts must share a place, whatever rounding errors say."""


def rated_entries(tournament: Tournament) -> Entries:
    """A bot that cannot win still has a skill. Other excluded entries may have known outcomes."""
    is_rated = Q(excluded_at=None) | Q(exclusion_code="bot")
    return tournament.entries.admitted().filter(is_rated, number__lte=tournament.entry_count)


class SkillFit:
    """An entry that is not rated has no skill, and no say in how hard an event was."""

    def __init__(self, tournament: Tournament, among: Ints | None = None) -> None:
        self._is_playing = np.zeros(tournament.entry_count + 1, dtype=np.bool_)
        self._is_playing[list(rated_entries(tournament).values_list("number", flat=True))] = True
        if among is not None:
            self._is_playing &= np.isin(np.arange(len(self._is_playing)), among)
        self._experts: list[Ints] = []
        self._losses: list[Floats] = []
        self._trials: list[int] = []
        self._trial_numbers: dict[Hashable, int] = {}
        self._stretches = stretches_of(tournament)

    def add(self, row: Ints, forecasters: Ints, event_number: int, group: str) -> None:
        """One resolved event, with its losses by entry number."""
        experts, numbers = forecasters[self._is_playing[forecasters]], self._trial_numbers
        if not experts.size:
            return
        trial = group or self._stretches.get(event_number) or event_number
        self._trials.append(numbers.setdefault(trial, len(numbers)))
        self._experts.append(experts)
        self._losses.append(row[experts] / WORST)

    def columns(self) -> dict[str, Floats]:
        """Each of `SKILL`, by entry number. Too few events leave the interval NaN."""
        if not self._experts:
            return {}
        # It loads SciPy, which a web process that only reads stored figures never needs.
        library = import_module("forecasting.report.skill")
        answers = library.Answers.of(self._experts, self._losses, len(self._is_playing))
        self._experts, self._losses = [], []  # or every answer would be held twice
        fit = library.fit_skill(answers)
        ends = library.Uncertainty(answers, fit, np.array(self._trials)).intervals().T
        figures = np.where(fit.answered, [fit.skills, *ends], np.nan).round(_DIGITS) + 0.0
        return dict(zip(SKILL, figures, strict=True))
