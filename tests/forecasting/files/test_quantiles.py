import pytest

from forecasting.errors import InvalidInput
from tests.forecasting.files.samples import contest_of

EVENTS = "event,type,range_min,range_max,outcome\nbeds,numeric,0,2000,40\n"
LEVELS = [0.25, 0.5, 0.75]


@pytest.mark.parametrize(
    "rows",
    [
        "expert,event,quantile,value\nm,beds,0.25,30\nm,beds,0.5,40\nm,beds,0.75,1500",
        "expert,event,quantile,probability\nm,beds,75%,1500\nm,beds,25%,30\nm,beds,50%,40",
        "expert;event;quantile;value\nm;beds;25;30,0\nm;beds;50;40\nm;beds;75;1.500",
        "model_id,target,output_type,output_type_id,value\nm,beds,mean,NA,99\n"
        "m,beds,quantile,0.25,30\nm,beds,quantile,0.5,40\nm,beds,quantile,0.75,1500",
    ],
)
def test_rows_of_quantiles_are_one_forecast(rows):
    contest = contest_of(rows, EVENTS)
    expected = contest.events[0].question.from_quantiles(["30", "40", "1500"], LEVELS)
    assert contest.submissions[0].values.tolist() == [expected.tolist()]


def test_a_hub_s_events_can_be_named_by_several_columns_of_both_files():
    events = (
        "target,location,type,min,max,oracle_value\nbeds,US,numeric,0,99,4\nbeds,MA,numeric,0,99,5"
    )
    rows = "location,target,output_type_id,value\n" + "".join(
        f"{place},beds,{level},{level * 40}\n" for level in LEVELS for place in ("US", "MA")
    )
    contest = contest_of(rows, events, "column=event=target column=event=location expert=hub")
    assert (contest.experts, [len(each.times) for each in contest.submissions]) == (["hub"], [1, 1])


def test_a_hub_s_chances_of_categories_are_a_choice():
    rows = "model_id,target,output_type,output_type_id,value\nm,t,pmf,up,0.7\nm,t,pmf,down,0.3"
    contest = contest_of(rows, "event,options\nt,down|up")
    assert contest.submissions[0].values.tolist() == [[300_000, 700_000]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("expert,event,quantile,value\nm,beds,0.25,50\nm,beds,0.75,30", "row 2"),
        ("expert,event,probability\nm,beds,30", "rows with a quantile and a value"),
    ],
)
def test_quantiles_that_make_no_distribution_are_refused(rows, cause):
    with pytest.raises(InvalidInput, match=cause):
        contest_of(rows, EVENTS)
