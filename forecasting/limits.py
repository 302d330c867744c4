"""The sizes that Truecast supports. Anything larger is refused before work starts."""

from forecasting.errors import InvalidInput
from forecasting.language import gettext, whole

EXPERTS = 100_000
EVENTS = 50_000
PAIRS = 20_000_000
OPTIONS = 100
FORECASTS_PER_REQUEST = 1_000
EVENTS_PER_REQUEST = 1_000
UPLOAD_BYTES = 100 * 2**20
TEXT_CHARACTERS = 150_000
TITLE_CHARACTERS = 500
NAME_CHARACTERS = 150
LAB_PAIRS = 5_000_000
PANEL_LABELS = 100_000
PANEL_FEATURES = 50
PANEL_MAGNITUDE = 1e15
VCG_CELLS = 10**8
SIMULATED_CELLS = 2 * 10**10


def check_size(experts: int, events: int) -> None:
    if experts > EXPERTS:
        message = gettext("A tournament holds at most %(limit)s experts, not %(count)s.")
        raise InvalidInput(message % {"limit": whole(EXPERTS), "count": whole(experts)})
    if events > EVENTS:
        message = gettext("A tournament holds at most %(limit)s events, not %(count)s.")
        raise InvalidInput(message % {"limit": whole(EVENTS), "count": whole(events)})
    if (pairs := experts * events) > PAIRS:
        raise InvalidInput(
            f"A tournament holds at most {PAIRS:,} expert-event pairs, not {pairs:,}."
        )


def check_lab_size(experts: int, events: int) -> None:
    if experts < 2 or events < 1:
        raise InvalidInput("A simulation needs at least 2 experts and 1 event.")
    if experts * events > LAB_PAIRS:
        message = gettext("The lab simulates at most %(limit)s expert-event pairs.")
        raise InvalidInput(message % {"limit": whole(LAB_PAIRS)})
    check_size(experts, events)


def check_simulation(repeats: int, cells_each: int, what: str) -> None:
    most = max(2, SIMULATED_CELLS // max(1, cells_each))
    if not 2 <= repeats <= most:
        raise InvalidInput(f"The number of {what} must be from 2 to {most:,} at this size.")
