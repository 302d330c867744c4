import gzip
import tracemalloc

import pytest

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files import table
from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload
from tests.forecasting.files.samples import EVENTS, LONG, read, refusal_of

CHOICE = "event,options,outcome\na,Red|Blue,Red\n"


@pytest.mark.parametrize(
    ("content", "events", "cause"),
    [
        ("", EVENTS, "is empty"),
        ("\n" * 40 + LONG, EVENTS, "no header in its first 30 rows"),
        ("expert,event,probability\n", EVENTS, "no forecasts"),
        (LONG + "Bo,b,40\n", EVENTS, "40 is above 1"),
        (LONG + "Bo,b,maybe\n", EVENTS, "row 5, column “probability”: “maybe” is not a number"),
        (LONG + "Bo,z,0.5\n", EVENTS, "no event “z”"),
        (LONG + "Bo,b,0,5\n", EVENTS, "has 4 cells"),
        ("expert,event,option,probability,quantile\nBo,a,,0,3,\n", EVENTS, "decimal comma"),
        (LONG + '"Bo,b,0.5\n', EVENTS, "quotation marks"),
        (LONG + "x" * 151 + ",b,0.5\n", EVENTS, "at most 150 characters"),
        ("expert,event,option,p\nBo,a,yes,.9\nBo,a,no,.3\n", EVENTS, "do not add up"),
        ("expert,event,option,p\nBo,a,Green,.9\n", CHOICE, "not one of the options"),
        ("expert,event,probability,value\nBo,a,,.9\n", EVENTS, "belongs in this column"),
        ("name,a\nBo,.9\n", CHOICE, "needs a row for each forecast"),
        (LONG, "event,outcome\na,yes\nA,no\n", "already on row 2"),
        (None, "event;type;min;max\nships;numeric;0;2.500\n", r"could be 2\.5 or 2500"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", EVENTS, "not a CSV"),
        (gzip.compress(LONG.encode(), mtime=0)[:-9], EVENTS, "cannot be read"),
    ],
)
def test_a_bad_file_names_its_cause(content, events, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content, events)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("column=expert=Nmae", "no column “Nmae”"),
        ("column=colour=expert", "not “colour”"),
        ("column=option=expert column=option=probability", "only one of"),
        ("encoding=klingon", "not an encoding"),
        ("encoding=ascii", "not in the encoding"),
        ("row=ignore=3-1", "not a row"),
        ("row=ignore=1-999999999", "at most 100,000 rows"),
    ],
)
def test_a_bad_setting_names_its_cause(settings, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(settings=settings)


def test_faults_of_different_kinds_are_reported_together():
    refusal = refusal_of(LONG + "Bo,q,0.5\n" + "x" * 151 + ",b,0.5\n")
    assert [line.split(",")[1] for line in refusal.problems] == [" row 5", " row 6"]


def test_a_fault_is_said_once_with_its_rows():
    [line] = refusal_of(LONG + "".join(f"Bo,q{n},0.5\n" for n in range(4))).problems
    assert line.endswith("There is no event “q0”. Likewise rows 6, 7 and 8.")


def test_a_file_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(InvalidInput, match="once unpacked"):
        read_contest(Upload("a.gz", gzip.compress(b"a" * 10_000), limit=1000), None)


def test_millions_of_columns_are_refused_before_a_row_is_split():
    sheet = b"ab," * 1_000_000 + b"\n1\n"
    read()
    tracemalloc.start()
    with pytest.raises(InvalidInput, match="more than 100,100 columns"):
        read(sheet)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 2**20


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(table, "_MOST_CELLS", 8)
    with pytest.raises(InvalidInput, match="more than 8 cells"):
        read(LONG, None)


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAIRS", 3)
    with pytest.raises(InvalidInput, match="expert-event pairs"):
        read()
