"""Simulated experts' beliefs about yes-or-no events, and the outcomes."""

from __future__ import annotations  # naming np.random would load it into every web process

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from forecasting.language import gettext_noop
from forecasting.units import WORST, Bools, Floats, Ints

WorldKind: TypeAlias = Literal["steady", "shifting", "adversarial"]

SKILLS = (0.4, 1.7)
"""How many standard deviations of noise lie between an expert's signals for no and for yes."""
SKILL_IN_WORDS = gettext_noop(
    "Experts are calibrated, and their mean losses spread evenly from 0.14 to 0.24."
)

_ERAS = 3


@dataclass(frozen=True)
class World:
    log_odds: Floats
    """`[event, expert]`: what each believes."""
    outcomes: Bools

    def losses(self, boldness: Floats | float = 1.0) -> Ints:
        """Each expert reports their log-odds times their boldness: 1 is honest, 0 says 50%."""
        errors = np.tanh(self.log_odds * (boldness / 2))
        errors -= np.where(self.outcomes, 1, -1)[:, None]
        errors *= errors * (WORST / 4)
        return errors.astype(np.int64)


def make_world(kind: WorldKind, events: int, experts: int, generator: np.random.Generator) -> World:
    """Skills are dealt at random. A shifting world deals them afresh for each third."""
    outcomes = generator.random(events) < 0.5
    log_odds = generator.standard_normal((events, experts))
    eras = np.array_split(np.arange(events), _ERAS if kind == "shifting" else 1)
    for era in eras:
        skills = generator.permutation(np.linspace(*SKILLS, experts))
        # The log-likelihood ratio of a normal signal, so beliefs are calibrated.
        log_odds[era] = skills * (log_odds[era] + np.outer(outcomes[era] - 0.5, skills))
    return World(log_odds, _against_the_leader(log_odds) if kind == "adversarial" else outcomes)


def _against_the_leader(log_odds: Floats) -> Bools:
    """Each outcome is the one that costs the best expert so far the most, beside the others."""
    totals = np.zeros(log_odds.shape[1])
    outcomes = np.empty(len(log_odds), dtype=np.bool_)
    for event, row in enumerate(log_odds):
        beliefs = (1 + np.tanh(row / 2)) / 2
        outcomes[event] = beliefs[totals.argmin()] < beliefs.mean()
        totals += (beliefs - outcomes[event]) ** 2
    return outcomes
