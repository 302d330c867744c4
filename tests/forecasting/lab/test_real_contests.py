"""The figures of docs/reference/measurements.md."""

import numpy as np
import pytest

from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload

REFERENCE = {
    "solar-flares": ("f0017", 0.07390, 86.2, (0.17, 0.41, 0.80), (78, 61, 32)),
    "metaculus-pros": ("f0001", 0.14216, 1.16, (0.02, 0.05, 0.14), (1.15, 1.14, 1.10)),
    "acx-2023": ("f0674", 0.13171, 4.99, (0.00, 0.03, 0.16), (4.9, 4.9, 4.9)),
    "replicats": ("f0017", 0.12291, 1.34, (0.00, 0.04, 0.09), (1.3, 1.3, 1.3)),
}


def files(data, name):
    return data / name / "events.csv", next((data / name).glob("forecasts.csv*"))


@pytest.mark.parametrize(("place", "rule"), [(0, "fpl-elf"), (1, "elf"), (2, "knockout")])
@pytest.mark.parametrize("name", REFERENCE)
def test_edges_and_regrets(truecast, data, name, place, rule):
    best, mean_loss, raffle, edges, regrets = REFERENCE[name]
    options = [*files(data, name), "--mechanism", rule, "--json"]
    replayed = truecast("replay", *options)
    assert (replayed["best_expert"], round(replayed["mean_loss"][best], 5)) == (best, mean_loss)
    assert replayed["raffle_regret"] == pytest.approx(raffle, rel=0.005)
    assert (
        abs(replayed["regret"] - regrets[place]) < 0.04 * regrets[place] + 2 * replayed["regret_se"]
    )
    assert truecast("odds", *options)["edge"] == pytest.approx(edges[place], abs=0.02)


def mean_losses(truecast, *arguments):
    return sorted(truecast("replay", *arguments, "--runs", 2, "--json")["mean_loss"].values())


def test_the_wide_sheet_equals_the_canonical_file(truecast, data):
    events, forecasts = files(data, "acx-2023")
    wide = [data / "as-saved/acx-2023-wide.csv", "--layout", "row-per-expert", "--in-order"]
    assert mean_losses(truecast, events, *wide) == mean_losses(truecast, events, forecasts)


def test_a_sheet_with_its_own_mark_for_no_forecast(truecast, data):
    options = [
        data / "as-saved/solar-flares-m1.csv",
        "--layout",
        "row-per-event",
        "--column",
        "outcome=rlz.M1",
    ]
    with pytest.raises(SystemExit, match=r"-0\.01 is not a probability"):
        mean_losses(truecast, *options)
    sheet = np.genfromtxt(options[0], delimiter=",", skip_header=1)[:, 1:]
    forecasts = np.where(sheet[:, :-1] >= 0, sheet[:, :-1], 0.5)
    expected = sorted(((forecasts - sheet[:, -1:]) ** 2).mean(axis=0))
    assert mean_losses(truecast, *options, "--blank=-0.01") == pytest.approx(expected, abs=1e-6)


def test_a_google_forms_sheet(data):
    sheet = Upload.from_path(data / "as-saved/google-forms-responses.csv")
    contest = read_contest(None, sheet)
    assert (len(contest.events), contest.experts[0]) == (20, "f0001@example.org")
    assert contest.submissions[1].values[:2, 0].tolist() == [900_000, 999_000]


def test_calories(truecast, data):
    assert truecast("fit", data / "calories/labels.csv", "--json")["coefficients"] == {
        "intercept": 600
    }


@pytest.mark.parametrize(
    ("name", "edge"), [("solar-flares", 0.99), ("acx-2023", 0.51), ("replicats", 0.32)]
)
def test_the_markets_edge(truecast, data, name, edge):
    assert truecast("odds", *files(data, name), "--json")["edge"] == pytest.approx(edge, abs=0.006)


def test_the_markets_best_lies_average_under_one_point(truecast, data):
    lies = truecast("audit", *files(data, "replicats"), "--json")
    assert 0.002 < lies["mean_lie"] < 0.01
    assert lies["largest_gain"] < 0.0001
