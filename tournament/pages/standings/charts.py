"""Charts of regret, and of one expert."""

from tournament.pages.charts import Axis, Chart, Series, axis_over, percent_axis
from tournament.standings.regret import Regret
from tournament.standings.track_record import TrackRecord

_SHOWN_LOSSES = 300


def regret_over_time(regret: Regret, name: str) -> Chart:
    rounds = [0, *regret["rounds"]]
    curves = {key: [0, *values] for key, values in regret["curves"].items()}
    if regret["is_estimate"]:
        series = [
            Series("95% interval", rounds, curves["low"], "band", highs=curves["high"]),
            Series("Estimate", rounds, curves["estimate"]),
        ]
    else:
        series = [
            Series(label, rounds, curves[key], tone=tone)
            for tone, (key, label) in enumerate(
                (("realised", "Realised"), ("expected", "Expected"), ("raffle", "A raffle"))
            )
        ]
    return Chart(
        f"{name} over time",
        "Lower is better, and a curve that flattens means that the draws have found the best "
        "expert.",
        axis_over("Resolved events", rounds, whole=True, snug=True),
        axis_over(name, (value for curve in curves.values() for value in curve)),
        series,
    )


def expert_charts(record: TrackRecord) -> list[Chart]:
    charts = []
    if record.calibration:
        stated, happened, _ = zip(*record.calibration, strict=True)
        charts.append(
            Chart(
                "Calibration",
                "Dots on the diagonal mean that things happen as often as this expert says "
                "they will.",
                percent_axis("Probability given"),
                percent_axis("Share that happened"),
                [
                    Series("Perfect", [0, 1], [0, 1], "guide", 2),
                    Series("This expert", stated, happened, "dots"),
                ],
            )
        )
    if record.losses:
        losses = list(record.losses.values())[-_SHOWN_LOSSES:]
        places = range(len(record.losses) - len(losses) + 1, len(record.losses) + 1)
        x = axis_over("Resolved events, in order", places, whole=True, snug=True)
        x = Axis(
            x.label,
            places[0] - 0.5,
            places[-1] + 0.5,
            [tick for tick in x.ticks if tick <= places[-1]],
        )
        reading = "Shorter is better; saying 50% on a yes-or-no event costs 0.25."
        charts.append(
            Chart(
                "Loss per event",
                reading,
                x,
                axis_over("Loss", [0, *losses]),
                [Series("Loss", places, losses, "bars")],
            )
        )
    if len(record.ranks) > 1:
        after, ranks = zip(*record.ranks, strict=True)
        y = axis_over("Rank", [1, *ranks], whole=True, snug=True)
        y = Axis(y.label, y.end, y.start, [1, *(tick for tick in y.ticks if y.position(tick) > 10)])
        x = axis_over("Resolved events", after, whole=True, snug=True)
        charts.append(
            Chart(
                "Rank over time", "First place is at the top.", x, y, [Series("Rank", after, ranks)]
            )
        )
    return charts
