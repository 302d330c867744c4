"""The cells in which an exported event says how it was scored."""

from dataclasses import dataclass
from datetime import UTC
from typing import get_args

import msgspec

from forecasting.errors import InvalidInput
from forecasting.files.numbers import is_blank
from forecasting.files.text import fold
from forecasting.questions import MultipleChoice, Question
from forecasting.questions.choices import Addition
from forecasting.scoring import Scoring


@dataclass(frozen=True)
class ScoredAs:
    scoring: Scoring
    blind_share: int = 0

    def __str__(self) -> str:
        blind = f" with a blind share of {self.blind_share}%" * bool(self.blind_share)
        return f"{self.scoring} scoring{blind}"


def read_scored_as(scoring: str, blind_share: str) -> ScoredAs | None:
    if is_blank(scoring):
        return None
    share = "0" if is_blank(blind_share) else blind_share.removesuffix(".0")
    if share not in map(str, range(101)):
        raise InvalidInput(f"“{share}” is not a whole number from 0 to 100.", "blind_share")
    for known in get_args(Scoring):
        if known == fold(scoring):
            return ScoredAs(known, int(share))
    raise InvalidInput(f"“{scoring}” is not final or average.", "tournament_scoring")


def additions_cell(question: Question) -> str:
    added = question.added if isinstance(question, MultipleChoice) else ()
    return msgspec.json.encode(added).decode() if added else ""


def with_additions(question: Question, cell: str) -> Question:
    """The same options, and when the last of them were added."""
    if is_blank(cell):
        return question
    try:
        added = msgspec.json.decode(cell, type=list[Addition])
    except msgspec.DecodeError as error:
        raise InvalidInput(f"It is not as an export writes it: {error}.", "added_options") from None
    options = question.options if isinstance(question, MultipleChoice) else ()
    first = options[: len(options) - sum(len(each.options) for each in added)]
    if (*first, *(option for each in added for option in each.options)) != options:
        raise InvalidInput("These must be the last of the event's options.", "added_options")
    grown = MultipleChoice(first)
    for each in added:
        if not (each.at.tzinfo and 1000 <= each.at.year <= 9000):
            raise InvalidInput("Give each a time such as 2027-03-14T17:00:00Z.", "added_options")
        grown = grown.with_options(each.options, each.catch_all, each.at.astimezone(UTC))
    return grown
