"""The `--plot` option."""

import argparse
from importlib import import_module
from pathlib import Path

from tournament.commands.output import new_file

_FORMATS = (".png", ".svg", ".pdf")


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in _FORMATS:
        raise argparse.ArgumentTypeError(f"the name must end in one of {', '.join(_FORMATS)}")
    return Path(text)


def add_plot_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--plot", type=_picture, metavar="FILE", help="draw it: PNG, SVG or PDF")


def write_plot(path: Path | None, drawing: str, *results: object) -> None:
    if path:
        figures = import_module("forecasting.lab.figures")  # matplotlib is slow to load
        with new_file(path, replace=True) as file:
            figures.save(getattr(figures, drawing)(*results), file, path.suffix[1:].lower())
