"""Advice for pages. An ordinary size takes a moment, and a large one is left to a task."""

from functools import lru_cache

from django.http import HttpRequest
from django.utils.translation import gettext

from forecasting import limits
from forecasting.errors import NotAllowed
from forecasting.lab.advice import QUICK, Advice, Simulated, advice_from, is_quick, simulate_rules
from tournament.lab.models import StoredAdvice
from tournament.machinery import rates

_TASK_SECONDS = 4
_MOST_STORED = 200


def advice_for(request: HttpRequest, experts: int, events: int) -> Advice | None:
    """None until a task has worked it out. Only someone signed in can start that."""
    limits.check_lab_size(experts, events)
    if is_quick(experts, events):
        return advice_from(_metered_simulation(request, experts, events))
    stored = StoredAdvice.objects.filter(experts=experts, events=events).first()
    if stored is None:
        if not request.user.is_authenticated:
            raise NotAllowed(
                gettext("A tournament of this size takes seconds to simulate. Sign in first.")
            )
        rates.charge(request, _TASK_SECONDS)
        stored, _ = StoredAdvice.objects.get_or_create(experts=experts, events=events)
        StoredAdvice.objects.filter(pk__lte=stored.pk - _MOST_STORED).delete()
    return advice_from(stored.advice) if stored.advice else None


@rates.heavy
def _metered_simulation(request: HttpRequest, experts: int, events: int) -> Simulated:
    return quick_simulation(experts, events)


@lru_cache(64)
def quick_simulation(experts: int, events: int) -> Simulated:
    return simulate_rules(experts, events, budget=QUICK)
