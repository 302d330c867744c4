"""One expert's report card."""

from collections import defaultdict

import numpy as np
from scipy.special import stdtrit

from forecasting.report import forecasts, track_record
from forecasting.report.means import TAIL, Mean, compare
from forecasting.report.ratings import Ratings
from forecasting.report.results import LEAST_TRIALS, Call, Card, Comparison, ExpertRow, Side, Tag
from forecasting.report.scored import MEDIAN, History, Scored
from forecasting.units import WORST, Floats

_CALLS = 3
_MOST_TAGS = 12
_ROUNDING = 1e-9


def card(scored: Scored, ratings: Ratings, row: ExpertRow) -> Card:
    side, experts = row.rating.side, len(ratings.order)
    history, losses = scored.history(side), scored.losses(side)
    advantages = ratings.fit.difficulties - losses
    answered, medians = np.argsort(-advantages)[: row.rating.answered], scored.history(MEDIAN)
    order = [place for place in answered.tolist() if medians[place]]
    best = [place for place in order[:_CALLS] if advantages[place] > _ROUNDING]
    worst = [place for place in order[::-1][:_CALLS] if advantages[place] < -_ROUNDING]
    return Card(
        row,
        experts,
        len(scored.events),
        100 * ratings.behind(row.rating.skill) // max(1, experts - 1),
        track_record.curve_of(scored, history),
        _tags(scored, ratings, side, losses),
        [_call(scored, history, place, advantages) for place in best],
        [_call(scored, history, place, advantages) for place in worst],
        _updates(scored, history),
    )


def _call(scored: Scored, history: History, place: int, advantages: Floats) -> Call:
    event, sides = scored.events[place], (history[place], scored.history(MEDIAN)[place])
    own, median = (
        forecasts.in_brief(event.question, it.values[-1], event.outcome) for it in sides if it
    )
    return Call(event.number, event.title, event.outcome, own, median, float(advantages[place]))


def _tags(scored: Scored, ratings: Ratings, side: Side, losses: Floats) -> list[Tag]:
    """The more tags there are, the more it takes to call one strong or weak."""
    places = defaultdict(list)
    for place in np.flatnonzero(~np.isnan(losses)).tolist():
        for name in scored.events[place].tags:
            places[name].append(place)
    names = sorted(places, key=lambda name: -len(places[name]))[:_MOST_TAGS]
    tags = []
    for name in names:
        inside, outside = np.full(len(losses), np.nan), losses.copy()
        inside[places[name]], outside[places[name]] = losses[places[name]], np.nan
        here, elsewhere = ratings.advantage(inside), ratings.advantage(outside)
        if here.trials >= LEAST_TRIALS:
            rating = ratings.of_losses(side, inside)
            if _differ(here, elsewhere, TAIL / len(names)):
                tags.append(Tag(name, rating, "strong" if here.value > elsewhere.value else "weak"))
            else:
                tags.append(Tag(name, rating, "usual"))
    return sorted(tags, key=lambda tag: -tag.rating.skill)


def _differ(first: Mean, second: Mean, tail: float) -> bool:
    trials = min(first.trials, second.trials)
    if trials < LEAST_TRIALS:
        return False
    margin = stdtrit(trials - 1, 1 - tail) * np.hypot(first.error, second.error)
    return bool(abs(first.value - second.value) > margin + _ROUNDING)


def _updates(scored: Scored, history: History) -> Comparison:
    losses = np.full((2, len(history)), np.nan)
    for place, (event, own) in enumerate(zip(scored.events, history, strict=True)):
        if own and len(own.times) > 1 and (own.values[0] != own.values[-1]).any():
            losses[:, place] = event.question.losses(own.values[[-1, 0]], event.outcome) / WORST
    return compare(losses[0], losses[1], scored.trials)
