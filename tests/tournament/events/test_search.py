from forecasting.questions import Numeric
from tests.tournament.season import CUP, Api


def test_filters_and_paging(season):
    season.play()
    season.event(title="Ÿes to the Études?", tags=["Arts"]), season.event(Numeric("0", "1"))

    def numbers(query):
        return [each["number"] for each in Api()("get", f"{CUP}events/?{query}")["results"]]

    assert numbers("search=études") == numbers("tag=arts") == numbers("limit=1&offset=1") == [2]
    assert (numbers("status=resolved"), numbers("type=numeric")) == ([1], [3])
    assert (
        "unknown field" in Api()("get", f"{CUP}events/?stauts=open", expect=400)["error"]["message"]
    )
