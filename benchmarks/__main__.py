import argparse
from importlib import import_module

BENCHMARKS = {
    "site": "the busiest requests, in units of a bare Django view (the default)",
    "scale": "every page, endpoint and command, from the demo to 20,000 experts x 500 events",
    "lab": "simulations against NumPy's random numbers",
    "panels": "fits against scikit-learn, and how the gain from lying shrinks",
    "contests": "edges, regrets and crowd forecasts on real contests",
    "theory": "regret against the number of rounds and experts; draws the plots in docs/",
}

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument(
    "name",
    nargs="?",
    choices=BENCHMARKS,
    default="site",
    help="; ".join(f"{name}: {what}" for name, what in BENCHMARKS.items()),
)
parser.add_argument("--sqlite", action="store_true", help="site and scale: embedded mode")
parser.add_argument("--gunicorn", action="store_true", help="site: on the unit's own server")
parser.add_argument("--data", metavar="FOLDER", help="contests and scale: real contests")
options = parser.parse_args()
import_module(f"benchmarks.{options.name}").run(options)
