"""One event's part of the forecast page."""

from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from forecasting.errors import InvalidInput
from forecasting.files.numbers import number_reader, probability_number
from forecasting.quantiles import LEVELS, quantile_position
from forecasting.questions import Binary, Continuous, Date, MultipleChoice
from forecasting.receipts.canonical import sha256
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.forecasts.submitting import Offer

_QUANTILE_LABELS = (
    "Very low (5%)",
    "Low (25%)",
    "Best guess (50%)",
    "High (75%)",
    "Very high (95%)",
)


def _fingerprint(*texts: str) -> str:
    return sha256("\n".join(texts).encode())[:16]


@dataclass
class ForecastFields:
    """The page carries a fingerprint of what it showed, so an untouched field sends nothing.

    Comparing with the stored forecast instead would let an old tab overwrite a newer forecast.
    """

    event: Event
    standing: Forecast | None
    saved_rationale: str
    posted: QueryDict | None = None
    error: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        question = self.event.question
        if isinstance(question, Binary):
            return ("Chance of yes",)
        return question.options if isinstance(question, MultipleChoice) else _QUANTILE_LABELS

    @property
    def input_type(self) -> str:
        return "date" if isinstance(self.event.question, Date) else "text"

    @cached_property
    def saved(self) -> list[str]:
        question, standing = self.event.question, self.standing
        if standing is None:
            return [""] * len(self.labels)
        if not isinstance(question, Continuous):
            return [f"{round(probability * 100, 4):g}" for probability in standing.probabilities]
        if standing.typed:
            return standing.typed.split("|")
        positions = (quantile_position(standing.probabilities, level) for level in LEVELS)
        return [question.value_at(min(1, max(0, position))) for position in positions]

    def _typed(self, name: str, otherwise: str) -> str:
        if self.posted is None:
            return otherwise
        return (
            self.posted.get(f"e{self.event.number}-{name}", otherwise).replace("\r\n", "\n").strip()
        )

    @property
    def values(self) -> list[str]:
        return [self._typed(str(place), saved) for place, saved in enumerate(self.saved)]

    @property
    def inputs(self) -> list[tuple[str, str]]:
        return list(zip(self.labels, self.values, strict=True))

    @property
    def rationale(self) -> str:
        return self._typed("why", self.saved_rationale)

    @property
    def shown_values(self) -> str:
        return self._typed("was", _fingerprint(*self.saved))

    @property
    def shown_rationale(self) -> str:
        return self._typed(
            "why-was", _fingerprint(self.saved_rationale.replace("\r\n", "\n").strip())
        )

    @property
    def values_changed(self) -> bool:
        return _fingerprint(*self.values) != self.shown_values

    @property
    def rationale_changed(self) -> bool:
        return _fingerprint(self.rationale.replace("\r\n", "\n").strip()) != self.shown_rationale

    def offer(self) -> Offer:
        question, values = self.event.question, self.values
        if not any(values):
            raise InvalidInput("A forecast can be changed, but not withdrawn.")
        if not isinstance(question, Continuous):
            return Offer(
                self.event.number, [probability_number(text or "0") / 100 for text in values]
            )
        if all(values) and not isinstance(question, Date):
            values = list(map(number_reader(values), values))
        return Offer(self.event.number, quantiles=values)
