"""Anyone may ask for advice, so the sizes are rounded to a ladder and each is worked out once."""

from forecasting import limits
from forecasting.lab.advice import Advice
from tournament.lab.models import StoredAdvice


def _rung(count: int) -> int:
    """Up to 20, the number itself; from there, one significant digit."""
    return count if count <= 20 else round(count, 1 - len(str(count)))


def advice_for(experts: int, events: int) -> Advice | None:
    """None until a task has worked it out."""
    limits.check_lab_size(experts, events)
    experts, events = _rung(experts), _rung(events)
    stored, _ = StoredAdvice.objects.get_or_create(
        experts=experts, events=min(events, limits.LAB_PAIRS // experts)
    )
    advice: Advice | None = stored.advice
    return advice
