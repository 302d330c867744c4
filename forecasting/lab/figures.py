"""Pictures of the lab's results. Importing this loads matplotlib."""

from typing import IO

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from forecasting.lab.audit import Audit
from forecasting.lab.simulation import Estimate, Experiment, Report
from forecasting.units import Ints

ACCENT, INK = "#0b6e6a", "#17211f"


def save(figure: Figure, file: IO[bytes], file_format: str) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, format=file_format, dpi=110)


def _curve(axes: Axes, rounds: Ints, estimate: Estimate, label: str, colour: str = ACCENT) -> None:
    low, high = estimate.mean - estimate.margin, estimate.mean + estimate.margin
    axes.plot(rounds, estimate.mean, "-" if colour == ACCENT else "--", color=colour, label=label)
    axes.fill_between(rounds, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.set(xlabel="Events", ylabel=label)


def simulation_figure(experiment: Experiment, report: Report) -> Figure:
    figure = Figure((10, 7), layout="constrained")
    figure.suptitle(
        f"{experiment.rule.label()}: {experiment.experts:,} simulated experts, "
        f"{experiment.world} world, with 95% intervals"
    )
    regret, wins, changes, pack = (figure.add_subplot(2, 2, place) for place in range(1, 5))
    _curve(regret, report.rounds, report.belief_regret, "Belief regret")
    _curve(regret, report.rounds, report.reported_regret, "Reported regret", INK)
    regret.set_ylabel("Regret")
    regret.legend(frameon=False)
    wins.barh(list(experiment.field), report.wins.mean, xerr=report.wins.margin, color=ACCENT)
    wins.set_xlabel("One entrant's chance in the final draw")
    wins.xaxis.set_major_formatter(PercentFormatter(1))
    _curve(changes, report.rounds, report.leader_changes, "Changes of leader")
    if report.lead_pack:
        _curve(pack, report.pack_rounds, report.lead_pack, "Experts in the lead pack")
    else:
        pack.text(0.5, 0.5, "This rule has no lead pack.", ha="center")
        pack.set_axis_off()
    return figure


def audit_figure(label: str, belief: float, result: Audit) -> Figure:
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.add_subplot(title=label, xlabel="Report", ylabel="Chance of winning")
    axes.plot(result.reports, result.chances, color=ACCENT)
    axes.axvline(belief, color=INK, linestyle=":", label="Belief")
    axes.plot(
        result.best_report, result.honest_chance + result.gain, "o", color=INK, label="Best report"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return figure
