"""What stays open to change where there is no prize and no fee."""

import pytest

from forecasting.questions import Numeric
from forecasting.receipts.records import Condition
from tests.tournament.amendments.checks import copied, verified
from tests.tournament.events.steps import OpenForm, change, fresh, later, refused
from tournament.events.edits import Change
from tournament.events.planning import change_events

IF_YES = Condition(event=1, outcome="yes")


def test_a_due_date_can_be_mended_until_the_first_result(season):
    event = season.event(due=9000)
    season.close(event)
    change(event, due_at=later(hours=1))
    season.resolve(event, "yes")
    season.play()
    season.resolve(event, action="take_back")
    with refused("“Outcome due” froze with the event's first result"):
        change(event, due_at=later(hours=5))
    assert verified(season).counts["due_date"] == 1


def test_a_unit_can_be_mended_on_the_edit_page(season):
    event = season.event(Numeric("0", "5"), unit="kn")
    OpenForm("/t/cup/e/1/edit/").send(unit="km", reason="A typo.", keep="")
    assert fresh(event).unit == copied(season, event).unit == "km"
    assert verified(season).counts["unit"] == 1


def test_events_join_and_leave_a_group_until_its_first_result(season):
    first = season.event(group="g")
    second = season.event()
    alone = season.event(group="g")
    change(second, group="g")
    change(alone, group="")
    third = season.event(group="g")
    for event in (first, second, third):
        season.forecast(event, ann=0.9, bo=0.2)
    season.close(third)
    season.resolve(first, "yes")
    for event, group in ((second, ""), (alone, "g")):
        with refused("“g” were fixed by its first result"):
            change(event, group=group)
    with refused("“g” were fixed by its first result"):
        season.event(group="g")
    season.resolve(second, "no")
    season.resolve(third, "no")
    season.play()
    assert verified(season).counts["group"] == 4
    assert copied(season, second).group == "g"


def test_an_event_with_a_result_joins_no_group(season):
    with refused("“Group” froze with the event's first result"):
        change(season.play(), group="g")


def test_an_open_and_a_scheduled_event_are_regrouped_together(season):
    opened = season.event()
    scheduled = season.event(group="g", hours=9, opens_at=later(hours=5))
    joining = Change(fields={"group": "g"}, reason="They move together.")
    change_events(season.tournament, {opened: joining, scheduled: Change(fields={"title": "New"})})
    assert verified(season).counts["group"] == 2


def test_a_copy_forgets_the_edits_of_an_event_that_was_published_afresh(season):
    opened = season.event(group="g")
    scheduled = season.event(group="g", hours=9, opens_at=later(hours=5))
    change(scheduled, title="Edited in its group")
    change(opened, group="")
    change(scheduled, title="Published afresh")
    verified(season)
    assert copied(season, scheduled).title == "Published afresh"


def test_an_open_event_can_become_a_condition(season):
    deciding = season.event()
    branch = season.event(hours=9, condition=IF_YES, publish=False)
    assert fresh(deciding).group == ""
    change(branch, publish=True)
    assert fresh(deciding).group == fresh(branch).group != ""
    season.close(deciding)
    with refused("Event 1 has closed"):
        season.event(condition=IF_YES)
    season.resolve(deciding, "no")
    assert fresh(branch).status == "annulled"
    verified(season)


@pytest.mark.parametrize("which", [0, 1])
def test_a_conditional_event_stays_with_its_condition(season, which):
    events = season.event(), season.event(condition=IF_YES)
    with refused("the two stay in one group"):
        change(events[which], group="other")


def test_a_draft_can_drop_its_condition_and_its_group(season):
    season.event(publish=False)
    branch = season.event(condition=IF_YES, publish=False)
    change(branch, condition=None, group="")
    assert (fresh(branch).condition, branch.group) == (None, "")
