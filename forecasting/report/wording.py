"""Every sentence and label that the report's code puts together, each one whole."""

# ruff: noqa: E501

from typing import Any, NamedTuple

from forecasting.language import gettext, gettext_noop, ngettext, whole


class _Plural(NamedTuple):
    singular: str
    plural: str
    counted: str
    """The name of the value that chooses between them."""


ngettext_lazy = _Plural  # the name that `makemessages` looks for

TEXTS: dict[str, str | _Plural] = {
    # Sides
    # Translators: the name of a forecaster in a chart or a list, like the next five.
    "price": gettext_noop("The price"),
    "median": gettext_noop("The median"),
    "uninformed": gettext_noop("Even odds"),
    "uninformed_yes_or_no": gettext_noop("Always 50%%"),
    "bots": gettext_noop("Bots"),
    "people": gettext_noop("People"),
    # The table
    "empty": gettext_noop(
        "No event that counts has a forecast yet, so there is nothing to report."
    ),
    "one_expert": gettext_noop(
        "%(name)s is the only expert so far, so there is nobody to compare them with."
    ),
    "one_forecaster": gettext_noop(
        "Only one expert forecasts each event here, so no report can tell a good expert from an easy event."
    ),
    "too_few_to_hide": gettext_noop(
        "This tournament hides experts' rows, and a report of fewer than %(least)s experts would give them away."
    ),
    "leader_hidden": gettext_noop("This tournament does not show who leads by skill."),
    "former_entrant": gettext_noop("A former entrant"),
    "namesake": gettext_noop("%(name)s (entry %(number)s)"),
    "entry": gettext_noop("Entry %(number)s"),
    "not_in_font": gettext_noop(
        "The font of this server's PNG pictures cannot write “%(text)s”. Download the SVG instead."
    ),
    "too_few_events": gettext_noop(
        "There are too few events to say who is good. That takes at least %(least)s. A group counts as one, and so do four repeats in a row."
    ),
    "leader": ngettext_lazy(
        "%(name)s leads with a skill of %(skill)s, having answered %(answered)s of %(events)s event.",
        "%(name)s leads with a skill of %(skill)s, having answered %(answered)s of %(events)s events.",
        "events",
    ),
    "leader_of_all": ngettext_lazy(
        "%(name)s leads with a skill of %(skill)s, having answered %(events)s event.",
        "%(name)s leads with a skill of %(skill)s, having answered all %(events)s events.",
        "events",
    ),
    "leaders": gettext_noop("First place is shared, with a skill of %(skill)s."),
    "leader_unproven": gettext_noop("That is too few events to tell their skill from luck."),
    "leader_unrivalled": gettext_noop(
        "Nobody else has answered enough events to be compared with them."
    ),
    "leader_clear": gettext_noop("Their lead over everyone with enough answers is more than luck."),
    "one_contender": gettext_noop("These events cannot tell %(name)s from the leader."),
    "contenders": ngettext_lazy(
        "These events cannot tell %(count)s of the other %(others)s expert from the leader.",
        "These events cannot tell %(count)s of the other %(others)s experts from the leader.",
        "others",
    ),
    "all_contenders": gettext_noop(
        "The order could be luck: these events cannot tell anyone from the leader."
    ),
    "price_first": gettext_noop(
        "The price, which combines everyone's forecasts, would have come first."
    ),
    "price_placed": gettext_noop(
        "The price, which combines everyone's forecasts, would have ranked %(place)s of %(experts)s."
    ),
    "behind_yes_or_no": ngettext_lazy(
        "Always saying 50%% would have beaten %(count)s expert.",
        "Always saying 50%% would have beaten %(count)s experts.",
        "count",
    ),
    "behind": ngettext_lazy(
        "Giving every outcome even odds would have beaten %(count)s expert.",
        "Giving every outcome even odds would have beaten %(count)s experts.",
        "count",
    ),
    # Comparing two
    # Translators: here and below, each side is a person's name or a label in quotation marks.
    "nothing_shared": gettext_noop("%(first)s and %(second)s have no event in common."),
    "compared_too_few": gettext_noop(
        "%(first)s and %(second)s have too few events in common to say who did better."
    ),
    "compared_neither": ngettext_lazy(
        "%(first)s and %(second)s cannot be told apart on the %(events)s event that both answered.",
        "%(first)s and %(second)s cannot be told apart on the %(events)s events that both answered.",
        "events",
    ),
    "compared": ngettext_lazy(
        "%(better)s did better than %(worse)s on the %(events)s event that both answered, with a loss %(gap)s lower on average.",
        "%(better)s did better than %(worse)s on the %(events)s events that both answered, with a loss %(gap)s lower on average.",
        "events",
    ),
    "difference": gettext_noop(
        "The loss of %(first)s less that of %(second)s is %(gap)s, with a 95%% interval of %(low)s to %(high)s."
    ),
    "pool_too_small": gettext_noop(
        "Too few of that pool have a forecast that counts. A comparison needs at least %(least)s."
    ),
    # Translators: quotation marks around a label, such as “The median” or a team's name.
    "quoted": gettext_noop("“%(label)s”"),
    "against_leader_first": ngettext_lazy(
        "The price did better than %(name)s on the %(events)s event that both answered, with a loss %(gap)s lower on average.",
        "The price did better than %(name)s on the %(events)s events that both answered, with a loss %(gap)s lower on average.",
        "events",
    ),
    "against_leader_second": ngettext_lazy(
        "%(name)s did better than the price on the %(events)s event that both answered, with a loss %(gap)s lower on average.",
        "%(name)s did better than the price on the %(events)s events that both answered, with a loss %(gap)s lower on average.",
        "events",
    ),
    "against_leader_neither": ngettext_lazy(
        "The price and %(name)s cannot be told apart on the %(events)s event that both answered.",
        "The price and %(name)s cannot be told apart on the %(events)s events that both answered.",
        "events",
    ),
    "against_leader_too_few": gettext_noop(
        "The price and %(name)s have too few events in common to say who did better."
    ),
    # The crowd
    "sizes": gettext_noop(
        "One expert picked at random lost %(alone)s on average, and a crowd of %(size)s lost %(together)s."
    ),
    "sizes_too_few": gettext_noop(
        "There are too few experts or events to say how the crowd improves with its size."
    ),
    "pools_left_out": gettext_noop("Smaller pools that are left out: %(count)s."),
    "halves_first": gettext_noop(
        "The leaders of the first half stayed ahead in the second, by more than luck."
    ),
    "halves_second": gettext_noop(
        "The leaders of the first half fell behind the others in the second."
    ),
    "halves_neither": gettext_noop(
        "These events cannot show that the leaders of the first half stayed ahead in the second."
    ),
    "halves_too_few": gettext_noop(
        "There are too few experts or events to say whether early leaders stay ahead."
    ),
    "crowd_too_few": gettext_noop("There are too few events to judge the price's calibration."),
    "crowd_no_fault": gettext_noop("The price shows no clear fault in its calibration."),
    "crowd_too_bold": gettext_noop(
        "The price was too bold: what it thought likely happened less often than it said."
    ),
    "crowd_too_timid": gettext_noop(
        "The price was too timid: what it thought likely happened even more often than it said."
    ),
    "crowd_leans_yes": gettext_noop(
        "The price leaned to yes: things happened less often than it said."
    ),
    "crowd_leans_no": gettext_noop(
        "The price leaned to no: things happened more often than it said."
    ),
    "crowd_held": ngettext_lazy(
        "For numbers and dates, the price's 90%% intervals held %(inside)s of %(events)s outcome.",
        "For numbers and dates, the price's 90%% intervals held %(inside)s of %(events)s outcomes.",
        "events",
    ),
    "crowd_too_narrow": gettext_noop("Its intervals were too narrow."),
    "crowd_too_wide": gettext_noop("Its intervals were too wide."),
    "crowd_too_low": gettext_noop("Its forecasts were too low."),
    "crowd_too_high": gettext_noop("Its forecasts were too high."),
    "commonest_fault": gettext_noop(
        # Translators: the fault is a label, such as “Too bold”.
        "The commonest fault among the experts is “%(fault)s”, found in %(count)s of %(experts)s."
    ),
    # Events
    "surprise": gettext_noop("The biggest surprise was “%(title)s” (outcome: %(outcome)s)."),
    "no_surprise": gettext_noop("No outcome was a surprise to the median."),
    # Translators: an outcome, after “Outcome:”, like the next three.
    "yes": gettext_noop("yes"),
    "no": gettext_noop("no"),
    "below_lower_bound": gettext_noop("below the range"),
    "above_upper_bound": gettext_noop("above the range"),
    # Translators: a range of numbers or dates.
    "span": gettext_noop("%(low)s to %(high)s"),
    "median_chance": gettext_noop("Outcome: %(outcome)s. The median gave it %(chance)s."),
    "median_ends": gettext_noop(
        "Outcome: %(outcome)s. The median's 90%% interval was %(low)s to %(high)s."
    ),
    "middle_chances": gettext_noop(
        "Outcome: %(outcome)s. The middle half gave it %(low)s to %(high)s."
    ),
    "middle_values": gettext_noop(
        "Outcome: %(outcome)s. The middle half guessed %(low)s to %(high)s."
    ),
    # Calibration, for a table
    "too_few": gettext_noop("Too few events"),
    "no_fault": gettext_noop("No clear fault"),
    "too_bold": gettext_noop("Too bold"),
    "too_timid": gettext_noop("Too timid"),
    "leans_yes": gettext_noop("Leans to yes"),
    "leans_no": gettext_noop("Leans to no"),
    "too_narrow": gettext_noop("Intervals too narrow"),
    "too_wide": gettext_noop("Intervals too wide"),
    "too_low": gettext_noop("Guesses too low"),
    "too_high": gettext_noop("Guesses too high"),
    # A report card
    "card_first": gettext_noop("By skill, %(name)s ranks first of %(experts)s."),
    "card_place": gettext_noop(
        "By skill, %(name)s ranks %(place)s of %(experts)s, ahead of %(percentile)s%% of the others."
    ),
    "card_skill": ngettext_lazy(
        "Their skill is %(skill)s, with a 95%% interval of %(low)s to %(high)s, from %(answered)s of %(events)s event.",
        "Their skill is %(skill)s, with a 95%% interval of %(low)s to %(high)s, from %(answered)s of %(events)s events.",
        "events",
    ),
    "card_too_few": gettext_noop(
        "With %(answered)s of %(events)s answered, there are too few events to tell skill from luck."
    ),
    "advice_too_few": gettext_noop(
        "There are too few events to say whether the probabilities are calibrated."
    ),
    "advice_no_fault": gettext_noop("The probabilities show no clear fault."),
    "advice_too_bold": gettext_noop(
        "The probabilities are too bold. Move them away from 0%% and 100%%."
    ),
    "advice_too_timid": gettext_noop(
        "The probabilities are too timid. Move them closer to 0%% and 100%%."
    ),
    "advice_leans_yes": gettext_noop(
        "The probabilities lean to yes. Things happen less often than they say, so lower them."
    ),
    "advice_leans_no": gettext_noop(
        "The probabilities lean to no. Things happen more often than they say, so raise them."
    ),
    "held": ngettext_lazy(
        "The 90%% intervals held %(inside)s of %(events)s outcome, with %(below)s below and %(above)s above.",
        "The 90%% intervals held %(inside)s of %(events)s outcomes, with %(below)s below and %(above)s above.",
        "events",
    ),
    "intervals_too_few": gettext_noop("There are too few events to judge the intervals."),
    "intervals_no_fault": gettext_noop("The intervals show no clear fault."),
    "intervals_too_narrow": gettext_noop(
        "The intervals are too narrow. Widen them until a miss would be a real surprise."
    ),
    "intervals_too_wide": gettext_noop("The intervals are too wide. Narrow them."),
    "intervals_too_low": gettext_noop(
        "Outcomes tend to lie above the forecasts. Guess higher, or later."
    ),
    "intervals_too_high": gettext_noop(
        "Outcomes tend to lie below the forecasts. Guess lower, or earlier."
    ),
    "tag_strong": gettext_noop("“%(tag)s” is a strength."),
    "tag_weak": gettext_noop("“%(tag)s” is a weakness."),
    "tags_usual": gettext_noop("No tag stands out as a strength or a weakness."),
    "updates_first": ngettext_lazy(
        "Updating helped: on %(events)s event, the last forecast lost %(gap)s less than the first, on average.",
        "Updating helped: on %(events)s events, the last forecast lost %(gap)s less than the first, on average.",
        "events",
    ),
    "updates_second": ngettext_lazy(
        "Updating hurt: on %(events)s event, the last forecast lost %(gap)s more than the first, on average.",
        "Updating hurt: on %(events)s events, the last forecast lost %(gap)s more than the first, on average.",
        "events",
    ),
    "updates_neither": ngettext_lazy(
        "The %(events)s updated event cannot show whether updating helped.",
        "The %(events)s updated events cannot show whether updating helped.",
        "events",
    ),
    "updates_too_few": gettext_noop("There are too few updates to say whether they helped."),
    # Translators: in large letters on a picture, such as “3 of 40”.
    "share_place": gettext_noop("%(place)s of %(experts)s"),
    "share_ahead": ngettext_lazy(
        # Translators: this and the next three are lines on a picture, cut at 76 letters.
        "By skill, ahead of %(percentile)s%% of the others, from %(answered)s event",
        "By skill, ahead of %(percentile)s%% of the others, from %(answered)s events",
        "answered",
    ),
    "share_skill": gettext_noop("Skill %(skill)s, with a 95%% interval of %(low)s to %(high)s"),
    "share_too_few": gettext_noop("By skill, from too few events to tell it from luck"),
    "share_verdict": gettext_noop("Calibration: %(finding)s"),
    "call_chance": gettext_noop(
        "Outcome: %(outcome)s. They gave it %(own)s, and the median %(median)s."
    ),
    "call_ends": gettext_noop(
        "Outcome: %(outcome)s. Their 90%% interval was %(low)s to %(high)s, and the median's %(median_low)s to %(median_high)s."
    ),
    # Charts
    "skill": gettext_noop("Skill"),
    "skill_title": gettext_noop("The top experts"),
    "skill_reading": gettext_noop(
        "Further right is better, and each line is a 95%% interval. A hollow dot is clearly behind the leader, or has too few answers to say. Squares are yardsticks."
    ),
    "log_skill": gettext_noop("Skill by log score"),
    "log_skill_title": gettext_noop("The top experts by log score"),
    "log_skill_reading": gettext_noop(
        "This score punishes confident mistakes far more. Each line is a 95%% interval."
    ),
    "answered": ngettext_lazy(
        # Translators: how many events an expert answered.
        "%(answered)s answered",
        "%(answered)s answered",
        "answered",
    ),
    # Translators: the position that the price or the median would have among the experts.
    "would_place": gettext_noop("would rank %(place)s"),
    "members": ngettext_lazy(
        "%(members)s member",
        "%(members)s members",
        "members",
    ),
    "sizes_title": gettext_noop("How the crowd improves with its size"),
    "sizes_reading": ngettext_lazy(
        "The mean loss of the combined forecasts of experts picked at random, on %(events)s event. Lower is better.",
        "The mean loss of the combined forecasts of experts picked at random, on %(events)s events. Lower is better.",
        "events",
    ),
    "crowd_size": gettext_noop("Experts in the crowd"),
    "crowd": gettext_noop("The crowd"),
    "alone": gettext_noop("One expert"),
    "mean_loss": gettext_noop("Mean loss"),
    # Translators: the field is the organisers' own word, such as Team.
    "pools_title": gettext_noop("Pools by %(field)s"),
    "bots_title": gettext_noop("Bots and people"),
    "pools_reading": gettext_noop(
        "The skill of each pool's combined forecast, with its 95%% interval. A larger pool has an advantage."
    ),
    "crowd_curve_title": gettext_noop("The price's calibration"),
    "curve_title": gettext_noop("Calibration"),
    "curve_reading": gettext_noop(
        "Calibrated forecasts follow the diagonal. At any one point, luck alone keeps the line in the band nine times in ten."
    ),
    "said": gettext_noop("Forecast"),
    "happened": gettext_noop("How often it happened"),
    "curve": gettext_noop("Outcomes"),
    "by_chance": gettext_noop("Luck alone"),
    # Translators: a chart's label for the line of a perfectly calibrated forecaster.
    "diagonal": gettext_noop("Calibrated"),
    "crowd_coverage_title": gettext_noop("Where outcomes fell in the price's intervals"),
    "coverage_title": gettext_noop("Where outcomes fell"),
    "coverage_reading": ngettext_lazy(
        "The share of %(events)s number or date, beside what a calibrated forecaster would expect.",
        "The share of %(events)s numbers and dates, beside what a calibrated forecaster would expect.",
        "events",
    ),
    "share_of_outcomes": gettext_noop("Share of outcomes"),
    # Translators: the level is 50% or 90%.
    "inside": gettext_noop("In the %(level)s interval"),
    "below": gettext_noop("Below the %(level)s interval"),
    "above": gettext_noop("Above the %(level)s interval"),
    # Translators: such as “7 of 40; expect 5%”.
    "expected": gettext_noop("%(count)s of %(events)s; expect %(share)s"),
    "surprises_title": gettext_noop("The surprises"),
    "surprises_reading": gettext_noop("The shorter the bar, the less the median expected it."),
    "rarity": gettext_noop("Chance of so unexpected an outcome"),
    "disputed_title": gettext_noop("The most disputed"),
    "disputed_reading": gettext_noop("The longer the bar, the more the experts disagreed."),
    "dispute": gettext_noop("Width of the middle half of the probabilities"),
    "halves_title": gettext_noop("Did the early leaders stay ahead?"),
    "halves_reading": gettext_noop(
        "Experts are grouped by their places in the first half of the events. Each dot is their mean skill in the second, with its 95%% interval."
    ),
    "later_skill": gettext_noop("Skill in the second half"),
    "band_1_of_2": gettext_noop("Top half"),
    "band_2_of_2": gettext_noop("Bottom half"),
    "band_1_of_4": gettext_noop("Top quarter"),
    "band_2_of_4": gettext_noop("Second quarter"),
    "band_3_of_4": gettext_noop("Third quarter"),
    "band_4_of_4": gettext_noop("Bottom quarter"),
    "gap": gettext_noop("Difference in mean loss"),
    "gap_title": gettext_noop("The difference"),
    "gap_reading": gettext_noop(
        "Below 0, %(first)s did better. A 95%% interval that crosses 0 could be luck."
    ),
    "less": gettext_noop("The loss of %(first)s less that of %(second)s"),
    "in_common": ngettext_lazy(
        "%(events)s event",
        "%(events)s events",
        "events",
    ),
    "tags_title": gettext_noop("Skill by tag"),
    "tags_reading": gettext_noop("Further right is better, and each line is a 95%% interval."),
    # Only the command says these
    "no_card": "%(name)s has no forecast on an event that counts, and so no place.",
    "best_call": "A best call: “%(title)s”",
    "worst_call": "A worst call: “%(title)s”",
}


def say(key: str, **values: Any) -> str:
    """
    >>> say("members", members=1), say("members", members=1462)
    ('1 member', '1,462 members')
    """
    text = TEXTS[key]
    if isinstance(text, _Plural):
        text = ngettext(text.singular, text.plural, values[text.counted])
    else:
        text = gettext(text)
    return text % {name: whole(it) if isinstance(it, int) else it for name, it in values.items()}
