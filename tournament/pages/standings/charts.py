"""Charts of regret, and of one expert."""

from dataclasses import replace
from itertools import accumulate

from django.utils.translation import gettext, gettext_lazy

from forecasting.bankrolls import START_POINTS
from forecasting.language import numerals
from forecasting.standings import checkpoints
from tournament.pages.charts import Axis, Chart, Series, axis_over
from tournament.pages.formatting import gain, percent, points
from tournament.pages.standings.columns import interval_title
from tournament.standings.places import Measure
from tournament.standings.regret import Regret
from tournament.standings.track_record import TrackRecord

_SHOWN_EVENTS = 200
_CURVES = {
    "realised": gettext_lazy("Selected experts"),
    "expected": gettext_lazy("Selected, on average"),
    "raffle": gettext_lazy("A raffle"),
    "price": gettext_lazy("The price"),
}


def regret_over_time(regret: Regret, *, is_belief_regret: bool) -> Chart:
    rounds = [0, *regret["rounds"]]
    curves = {key: [0, *values] for key, values in regret["curves"].items()}
    if regret["is_estimate"]:
        reading = gettext(
            "Lower is better. The band shows how little can be known from one expert a round."
        )
        series = [
            Series(interval_title(), rounds, curves["low"], "band", highs=curves["high"]),
            Series(gettext("Estimate"), rounds, curves["estimate"]),
        ]
    else:
        reading = gettext(
            "Lower is better, and 0 is the best expert. The draws have learned something only "
            "where their lines fall below the raffle's."
        )
        series = [
            Series(str(label), rounds, curves[key], tone=tone)
            for tone, (key, label) in enumerate(_CURVES.items())
            if key in curves
        ]
    return Chart(
        gettext("Belief regret over time") if is_belief_regret else gettext("Regret over time"),
        reading,
        axis_over(gettext("Resolved events"), rounds, whole=True, snug=True),
        axis_over(
            gettext("Loss beyond the best expert's"),
            (it for curve in curves.values() for it in curve),
        ),
        series,
    )


def bankroll_chart(gains: dict[int, float], titles: dict[int, str]) -> Chart | None:
    if not gains:
        return None
    path = list(accumulate(gains.values(), initial=START_POINTS))
    kept = sorted({0, *checkpoints(len(path), _SHOWN_EVENTS).tolist()})
    numbers = [0, *gains]
    names = [f"{titles[numbers[at]]} ({gain(gains[numbers[at]])})" for at in kept[1:]]
    shown = [max(0, path[at]) for at in kept]
    return Chart(
        gettext("Bankroll over time"),
        gettext(
            "Everyone starts with 1,000 points, and wins by forecasting better than the market."
        ),
        axis_over(gettext("Resolved events, by due date"), kept, whole=True, snug=True),
        replace(axis_over(gettext("Points"), shown), exact_text=points),
        [Series(gettext("Bankroll"), kept, shown, names=[gettext("The start"), *names])],
    )


def _loss_chart(losses: dict[int, float], titles: dict[int, str]) -> Chart | None:
    if not losses:
        return None
    numbers, shown = zip(*list(losses.items())[-_SHOWN_EVENTS:], strict=True)
    places = range(len(losses) - len(shown) + 1, len(losses) + 1)
    x = axis_over(gettext("Resolved events, in order"), places, whole=True, snug=True)
    ticks = [tick for tick in x.ticks if tick <= places[-1]]
    return Chart(
        gettext("Loss per event"),
        gettext("Shorter is better; saying %(half)s on a yes-or-no event costs %(loss)s.")
        % {"half": percent(0.5), "loss": numerals("0.25")},
        Axis(x.label, places[0] - 0.5, places[-1] + 0.5, ticks),
        axis_over(gettext("Loss"), [0, *shown]),
        [
            Series(
                gettext("Loss"), places, shown, "bars", names=[titles[number] for number in numbers]
            )
        ],
    )


def _rank_chart(history: list[tuple[int, int]]) -> Chart | None:
    if len(history) < 2:
        return None
    after, ranks = zip(*history, strict=True)
    y = axis_over(gettext("Rank"), [1, *ranks], whole=True, snug=True)
    y = Axis(y.label, y.end, y.start, [1, *(tick for tick in y.ticks if y.position(tick) > 10)])
    x = axis_over(gettext("Resolved events"), after, whole=True, snug=True)
    return Chart(
        gettext("Rank by mean loss, over time"),
        gettext("The best is at the top. Entries with no forecast count here too."),
        x,
        y,
        [Series(gettext("Rank"), after, ranks)],
    )


def expert_charts(record: TrackRecord, titles: dict[int, str], measure: Measure) -> list[Chart]:
    """`titles` are the events', by number. A bankroll comes first only where it decides."""
    bankroll = bankroll_chart(record.gains, titles)
    charts = (
        bankroll if measure == "bankroll" else None,
        _rank_chart(record.ranks) if measure == "mean_loss" else None,
        _loss_chart(record.losses, titles),
        None if measure == "bankroll" else bankroll,
    )
    return [chart for chart in charts if chart]
