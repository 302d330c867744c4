"""A contest from files, as the lab needs it."""

from collections import Counter

import numpy as np

from forecasting.files.contest import Contest
from forecasting.lab.lies import YesOrNo
from forecasting.questions import Binary
from forecasting.units import CERTAIN


def yes_or_no_events(contest: Contest, lotteries: list[int]) -> list[YesOrNo]:
    """Those that count. `lotteries` names the rows of the losses, each by its first event."""
    keys = {number: event.group or number for number, event in enumerate(contest.events, 1)}
    rows = {keys[first]: row for row, first in enumerate(lotteries)}
    members, asked = Counter(keys.values()), []
    for number in contest.counting():
        event, key = contest.events[number - 1], keys[number]
        if isinstance(event.question, Binary) and key in rows:
            latest = contest.submissions[number - 1].latest()
            forecasts = np.full(len(contest.experts), np.nan)
            forecasts[latest.entries - 1] = latest.values[:, 0] / CERTAIN
            asked.append(YesOrNo(rows[key], forecasts, event.outcome == "yes", members[key]))
    return asked
