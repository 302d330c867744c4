import pytest

from forecasting.errors import InvalidInput
from forecasting.files.labels import read_labels
from tests.forecasting.files.samples import layout_of, upload

LABELS = "expert,item,area,label\nZoë,x,1.5,10\nBo,y,2,12.5\n"


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("Cy,z,,3", "row 4, column “area”: The number is missing"),
        ("Cy,z,big,3", "“big” is not a number"),
        ("Bo,y,2,3", "already labelled"),
        ("Cy,y,7,3", "other features on row 3"),
        ("Cy,z,1,1e99", "from 1e-15 to 1e15"),
        ("Total,,3.5,22.5", "row 4 may sum up"),
        (",z,1,3", "“expert” is blank in row 4"),
    ],
)
def test_bad_labels_name_their_cause(extra, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_labels(upload(LABELS + extra))


def test_labels_may_have_decimal_commas():
    found = read_labels(upload(LABELS.replace(",", ";").replace(".", ",")))
    assert (found.features.tolist(), found.labels.tolist()) == ([[1.5], [2]], [10, 12.5])


def test_a_column_of_remarks_is_named_and_can_be_left_out():
    labels = upload("expert,label,Remarks\nZoë,1,checked\nBo,2,\n")
    with pytest.raises(InvalidInput, match="--ignore Remarks"):
        read_labels(labels)
    assert read_labels(labels, layout=layout_of("ignore=Remarks")).labels.tolist() == [1, 2]
