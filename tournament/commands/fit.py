import argparse
from collections import Counter
from pathlib import Path
from typing import get_args

from forecasting.files.labels import read_labels
from forecasting.files.rows import Upload
from forecasting.regression.fitting import fit
from forecasting.regression.methods import (
    METHODS,
    Loss,
    Method,
    MethodName,
    Model,
    coefficient_names,
)
from tournament.commands import file_options
from tournament.commands.output import add_json_option, print_json, print_table, progress_bar, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, help="columns expert, label, optional item, and the features"
    )
    parser.add_argument(
        "--method",
        choices=get_args(MethodName),
        help="default: the one with the strongest guarantee",
    )
    parser.add_argument(
        "--model", choices=get_args(Model), help="default: linear, or constant with no features"
    )
    parser.add_argument("--loss", choices=get_args(Loss), default="absolute")
    file_options.add_table_options(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    given = read_labels(
        Upload.from_path(options.labels),
        layout=file_options.layout_from(options),
        with_features=options.model != "constant",
    )
    model: Model = options.model or ("linear" if given.feature_names else "constant")
    names, items_each = coefficient_names(model, given.feature_names), Counter(given.experts)
    most = max(items_each.values())
    safest = next(it for it in METHODS if it.loss == options.loss and not it.objection(model, most))
    method = Method(options.method or safest.name, options.loss)
    with progress_bar("Fitting") as progress:
        result = fit(method, model, given.experts, given.features, given.labels, progress)
    experts = sorted(items_each)
    coefficients = dict(zip(names, result.coefficients.tolist(), strict=True))
    if options.json:
        print_json(
            {
                "method": method.name,
                "model": model,
                "loss": method.loss,
                "guarantee": method.guarantee(model, most),
                "coefficients": coefficients,
                "payments": dict(zip(experts, result.payments.tolist(), strict=True)),
                "risks": dict(zip(experts, result.risks.tolist(), strict=True)),
            }
        )
        return
    say(f"{method.title}; {model} model; {len(experts):,} experts, {len(given.labels):,} labels.")
    print_table(
        ["Coefficient", "Value"], [(name, f"{value:.8g}") for name, value in coefficients.items()]
    )
    rows = zip(experts, result.risks, result.payments, strict=True)
    print_table(
        ["Expert", "Risk", "Payment"],
        [(name, f"{risk:.6g}", f"{paid:.6g}") for name, risk, paid in rows],
    )
    say(method.guarantee(model, most))
