import pytest

from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.panels.models import Panel

URL, API = "/p/rents/", "panels/rents/"


@pytest.fixture
def organiser(clock):
    account("organiser", may_organise=True)
    client = browser_of("organiser")
    client.post("/new-panel/", {"title": "Rents", "model": "proportional"})
    client.post(URL + "manage/items/", {"table": "item\tarea\nKiosk\t2\nShop\t10,5\n"})
    for name in ("ann", "bo", "cy"):
        browser_of(name).post(f"{URL}join/{Panel.objects.get().join_code}/")
    return client


def opening(method):
    return {"method": method, "closes_at": "2027-01-05T00:00", "zone": "UTC"}


def test_a_panel_by_its_pages(organiser, clock):
    organiser.post(URL + "manage/assign/", {"each": 2})
    assert "can gain by lying about some" in text_of(organiser.get(URL + "manage/"))
    assert "valid choice" in text_of(organiser.post(URL + "manage/open/", opening("erm/absolute")))
    organiser.post(URL + "manage/open/", opening("vcg/absolute"))
    assert "“lots” is not a number" in text_of(
        browser_of("ann").post(URL + "labels/", {"i1": "lots", "i2": "1"})
    )
    browser_of("ann").post(URL + "labels/", {"i1": "20", "i2": "105"})
    browser_of("bo").post(URL + "labels/", {"i1": "60", "i2": "315"})
    clock.shift(86400)
    assert "not open" in text_of(browser_of("cy").post(URL + "labels/", {"i1": "1", "i2": "1"}))
    work(), work()
    page = browser_of("cy").get(URL, {"x0": "4"})
    assert page.context["prediction"] == 40
    assert [(row.risk, row.payment) for row in page.context["page"]] == [
        (0, 125),
        (125, 0),
        (None, None),
    ]
    assert "No expert alone gains by lying" in text_of(page)
    assert browser_of("outsider").get(URL).status_code == 404


def test_a_panel_by_api(clock):
    account("organiser", may_organise=True)
    organiser = Api("organiser")
    code = organiser("post", "panels/", {"slug": "rents", "title": "Rents", "model": "linear"})[
        "join_code"
    ]
    items = [{"name": "A", "features": {"x": 1}}, {"name": "B", "features": {"x": 3}}]
    assert (
        "Only some items"
        in organiser("put", API + "items/", [*items, {"name": "C"}], 400)["error"]["message"]
    )
    organiser("put", API + "items/", items)
    for number, name in enumerate(("ann", "bo"), 1):
        Api(name)("post", API + "members/", {"code": code})
        organiser("put", f"{API}members/{number}/", {"items": [number]})
    organiser(
        "post",
        API + "open/",
        {"method": "project-and-fit", "closes_at": "2027-02-01T00:00:00Z"},
        400,
    )
    organiser("post", API + "open/", {"method": "erm", "closes_at": "2027-02-01T00:00:00Z"})
    organiser("put", API + "items/", items, 409)
    assert "“A” is missing" in Api("ann")("put", API + "labels/", [], 400)["error"]["message"]
    Api("ann")("put", API + "labels/", [{"item": 1, "label": 7}])
    Api("bo")("put", API + "labels/", [{"item": 2, "label": 11}])
    organiser("post", API + "close/")
    work()
    assert organiser("get", API)["coefficients"] == pytest.approx({"intercept": 5, "x": 2})
    assert organiser("post", API + "prediction/", {"features": {"x": 10}})[
        "prediction"
    ] == pytest.approx(25)
    assert "“x” is missing" in organiser("post", API + "prediction/", {}, 400)["error"]["message"]


def test_a_panel_that_nobody_labels(organiser):
    organiser.post(URL + "manage/members/1/", {"items": [2]})
    organiser.post(URL + "manage/open/", opening("erm/absolute"))
    organiser.post(URL + "manage/close/")
    work()
    assert "Nobody labelled" in text_of(organiser.get(URL))
