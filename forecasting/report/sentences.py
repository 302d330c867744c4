"""Results in words. `names` gives an entry number's name, or whatever a reader may see of it."""

import math
from collections.abc import Callable
from typing import TypeAlias

from forecasting.language import numerals, percentage
from forecasting.questions import ABOVE_RANGE, BELOW_RANGE
from forecasting.report.results import (
    LEAST_TRIALS,
    Call,
    Card,
    Comparison,
    EventRow,
    ExpertRow,
    Interval,
    Pools,
    Said,
    Side,
    Summary,
)
from forecasting.report.wording import say

Names: TypeAlias = Callable[[int], str]
_NO_FAULT = ("too_few", "no_fault")
_LEAST_SHOWN = 5e-6


def amount(value: float) -> str:
    """Three decimals, or up to five where those would show nothing.

    >>> amount(0.10874), amount(-0.00042), amount(1e-12)
    ('0.109', '0.0004', '0.000')
    """
    is_tiny = _LEAST_SHOWN <= abs(value) < 9e-4
    return numerals(f"{abs(value):.{-math.floor(math.log10(abs(value))) if is_tiny else 3}f}")


def signed(value: float) -> str:
    return ("" if abs(value) < _LEAST_SHOWN else "+" if value > 0 else "−") + amount(value)


def span(interval: Interval | None) -> str:
    return say("span", low=signed(interval[0]), high=signed(interval[1])) if interval else "–"


def chance(value: float) -> str:
    """Never rounded to 0% or 100%.

    >>> chance(0.004), chance(0.123), chance(1)
    ('<1%', '12%', '100%')
    """
    return percentage(
        "<1" if 0 < value < 0.01 else ">99" if 0.99 < value < 1 else f"{100 * value:.0f}"
    )


def name_of(side: Side, names: Names, *, is_yes_or_no: bool = False) -> str:
    if side.kind == "expert":
        return names(side.number)
    if side.kind == "uninformed" and is_yes_or_no:
        return say("uninformed_yes_or_no")
    return side.value if side.kind == "pool" else say(side.kind)


def leading(summary: Summary, names: Names) -> list[str]:
    """The paragraphs with which a report starts."""
    if not summary.experts:
        return [say("empty")]
    paragraphs = [_of_the_top(summary, names)]
    if summary.is_ranked:
        paragraphs.append(_of_the_yardsticks(summary))
        paragraphs.append(of_probabilities(summary) + of_intervals(summary) + _of_faults(summary))
        paragraphs.append([of_halves(summary)] if summary.halves else [])
        paragraphs.append([of_surprises(summary)] if summary.surprises else [])
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _of_the_top(summary: Summary, names: Names) -> list[str]:
    if not summary.is_ranked and summary.experts > 1:
        return [say("too_few_events", least=LEAST_TRIALS)]
    if summary.hides_leader:
        return [say("leader_hidden")]
    leader = summary.top[0]
    name, skill = names(leader.side.number), signed(leader.skill)
    if summary.experts == 1:
        return [say("one_expert", name=name)]
    key = "leader_of_all" if leader.answered == summary.events else "leader"
    first = say(key, name=name, skill=skill, answered=leader.answered, events=summary.events)
    return [
        say("leaders", skill=skill) if summary.is_tied else first,
        _of_rivals(summary, names),
    ]


def _of_rivals(summary: Summary, names: Names) -> str:
    count, others = summary.all_contenders, summary.experts - 1
    if not summary.top[0].interval:
        return say("leader_unproven")
    if not count:
        return say("leader_clear" if summary.with_intervals > 1 else "leader_unrivalled")
    if count == 1 and summary.contenders:
        return say("one_contender", name=names(summary.contenders[0]))
    return say("all_contenders" if count == others else "contenders", count=count, others=others)


def _of_the_yardsticks(summary: Summary) -> list[str]:
    price, experts = summary.yardsticks[0], summary.experts
    key = "price_first" if price.place == 1 else "price_placed"
    sentences = (
        [say(key, place=price.place, experts=max(experts, price.place))]
        if summary.has_crowd
        else []
    )
    if count := summary.behind_uninformed:
        sentences.append(say("behind_yes_or_no" if summary.is_yes_or_no else "behind", count=count))
    return sentences


def of_probabilities(summary: Summary) -> list[str]:
    return [say(f"crowd_{summary.calibration.verdict}")] if summary.calibration else []


def of_intervals(summary: Summary) -> list[str]:
    if not (coverage := summary.coverage):
        return []
    held = say("crowd_held", inside=coverage.ninety.inside, events=coverage.events)
    return [held] if coverage.verdict in _NO_FAULT else [held, say(f"crowd_{coverage.verdict}")]


def _of_faults(summary: Summary) -> list[str]:
    """Nothing, if luck could have named so many."""
    count = max(summary.verdicts.values(), default=0)
    if count <= max(1, summary.experts / 20):
        return []
    fault = say(max(summary.verdicts, key=summary.verdicts.__getitem__))
    return [say("commonest_fault", fault=fault, count=count, experts=summary.experts)]


def of_sizes(summary: Summary) -> str:
    if not (sizes := summary.sizes):
        return say("sizes_too_few")
    alone, together = amount(sizes.losses[0]), amount(sizes.losses[-1])
    return say("sizes", alone=alone, size=sizes.sizes[-1], together=together)


def of_pools(pools: Pools, names: Names) -> list[str]:
    first, second = (rating.side for rating in pools.ratings[:2])
    left_out = [say("pools_left_out", count=pools.left_out)] if pools.left_out else []
    return [of_comparison(pools.top_two, first, second, names), *left_out]


def of_halves(summary: Summary) -> str:
    return say(f"halves_{summary.halves.leaders.winner if summary.halves else 'too_few'}")


def of_surprises(summary: Summary) -> str:
    if not summary.surprises:
        return say("no_surprise")
    event = summary.surprises[0]
    return say("surprise", title=event.title, outcome=outcome_of(event))


def of_price_and_leader(summary: Summary, names: Names) -> list[str]:
    if not (found := summary.price_against_leader):
        return []
    name, gap = names(summary.top[0].side.number), amount(found.difference or 0)
    return [say(f"against_leader_{found.winner}", name=name, events=found.events, gap=gap)]


def in_a_sentence(side: Side, names: Names) -> str:
    """A label is quoted, so that no language has to inflect it."""
    name = name_of(side, names)
    return name if side.kind == "expert" else say("quoted", label=name)


def of_difference(comparison: Comparison, first: Side, second: Side, names: Names) -> list[str]:
    """The figures behind `of_comparison`, unless they are noise."""
    if comparison.difference is None or not comparison.interval or comparison.winner == "too_few":
        return []
    one, other = in_a_sentence(first, names), in_a_sentence(second, names)
    gap, low, high = map(signed, (comparison.difference, *comparison.interval))
    return [say("difference", first=one, second=other, gap=gap, low=low, high=high)]


def of_comparison(comparison: Comparison, first: Side, second: Side, names: Names) -> str:
    if comparison.winner == "second":
        first, second = second, first
    one, other = in_a_sentence(first, names), in_a_sentence(second, names)
    if comparison.difference is None:
        return say("nothing_shared", first=one, second=other)
    if comparison.winner in ("neither", "too_few"):
        return say(
            f"compared_{comparison.winner}", first=one, second=other, events=comparison.events
        )
    gap = amount(comparison.difference)
    return say("compared", better=one, worse=other, events=comparison.events, gap=gap)


def outcome_of(event: EventRow | Call) -> str:
    if event.outcome in ("yes", "no", BELOW_RANGE, ABOVE_RANGE):
        return say(event.outcome)
    return numerals(event.outcome) if event.median.ends else event.outcome


def _values(ends: tuple[str, str]) -> tuple[str, str]:
    return numerals(ends[0]), numerals(ends[1])


def in_brief(said: Said) -> str:
    if said.ends:
        low, high = _values(said.ends)
        return say("span", low=low, high=high)
    return chance(said.chance or 0)


def middle_half(event: EventRow) -> tuple[str, str] | None:
    if event.middle_chances:
        return chance(event.middle_chances[0]), chance(event.middle_chances[1])
    return event.middle_values and _values(event.middle_values)


def of_median(event: EventRow) -> str:
    if event.median.ends:
        low, high = _values(event.median.ends)
        return say("median_ends", outcome=outcome_of(event), low=low, high=high)
    return say("median_chance", outcome=outcome_of(event), chance=in_brief(event.median))


def of_spread(event: EventRow) -> str:
    if not (ends := middle_half(event)):
        return of_median(event)
    key = "middle_chances" if event.middle_chances else "middle_values"
    return say(key, outcome=outcome_of(event), low=ends[0], high=ends[1])


def of_call(call: Call) -> str:
    outcome, own, median = outcome_of(call), call.said, call.median
    if not (own.ends and median.ends):
        return say("call_chance", outcome=outcome, own=in_brief(own), median=in_brief(median))
    (low, high), (least, most) = _values(own.ends), _values(median.ends)
    return say("call_ends", outcome=outcome, low=low, high=high, median_low=least, median_high=most)


def verdicts(row: ExpertRow) -> list[str]:
    """For a table: an expert's faults, or else why they have none."""
    found = [record.verdict for record in (row.calibration, row.coverage) if record]
    faults = [say(verdict) for verdict in found if verdict not in _NO_FAULT]
    return faults or [say("no_fault" if "no_fault" in found else "too_few")]


def of_card(card: Card, names: Names) -> list[str]:
    """The paragraphs of a report card."""
    paragraphs = [_of_the_place(card, names)]
    if calibration := card.row.calibration:
        paragraphs.append([say(f"advice_{calibration.verdict}")])
    if coverage := card.row.coverage:
        it = coverage.ninety
        held = say("held", inside=it.inside, events=coverage.events, below=it.below, above=it.above)
        paragraphs.append([held, say(f"intervals_{coverage.verdict}")])
    if card.tags:
        tags = [
            say(f"tag_{it.standing}", tag=it.name) for it in card.tags if it.standing != "usual"
        ]
        paragraphs.append(tags or [say("tags_usual")])
    if (updates := card.updates).difference is not None:
        gap = amount(updates.difference)
        paragraphs.append([say(f"updates_{updates.winner}", events=updates.events, gap=gap)])
    return [" ".join(sentences) for sentences in paragraphs]


def _of_the_place(card: Card, names: Names) -> list[str]:
    rating, name = card.row.rating, names(card.row.rating.side.number)
    if card.experts == 1:
        return [say("one_expert", name=name)]
    key = "card_first" if card.percentile == 100 else "card_place"
    place = say(
        key,
        name=name,
        place=rating.place,
        experts=card.experts,
        percentile=card.percentile,
    )
    counts = {"answered": rating.answered, "events": card.events}
    if not rating.interval:
        return [place, say("card_too_few", **counts)]
    low, high = map(signed, rating.interval)
    return [place, say("card_skill", skill=signed(rating.skill), low=low, high=high, **counts)]


def to_share(card: Card) -> list[str]:
    """The few lines of a card that fit on a picture."""
    rating = card.row.rating
    calibration = say("share_verdict", finding=", ".join(verdicts(card.row)))
    if not rating.interval:
        return [say("share_too_few"), calibration]
    skill, low, high = map(signed, (rating.skill, *rating.interval))
    return [
        say("share_ahead", percentile=card.percentile, answered=rating.answered),
        say("share_skill", skill=skill, low=low, high=high),
        calibration,
    ]
