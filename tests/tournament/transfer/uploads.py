"""Going through the import page as an organiser does."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.tournament.season import Api, browser_of, text_of, work

EVENTS = "event,closes_at,outcome\na,2020-01-01 12:00,yes\nb,2020-01-02 12:00,no\n"
SHEET = "name,a,b\nZoë,80,10\nBo,40,\n"
LOSSES = {"Zoë": 0.025, "Bo": 0.305}


def file_of(content, name="file.csv"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def board(slug):
    rows = Api()("get", f"tournaments/{slug}/leaderboard/")["results"]
    return {row["name"]: row["mean_loss"] for row in rows}


class Review:
    def __init__(self, season, kind="contest", zone="UTC", **files):
        self.client = browser_of("organiser")
        sent = {field: file_of(content, f"{field}.csv") for field, content in files.items()}
        self.url = self.client.post(
            f"{season.url}manage/import/", {"kind": kind, "zone": zone, **sent}
        ).url

    def text(self, query=""):
        work("imports")
        return text_of(self.client.get(self.url + query))

    def send(self, form):
        work("imports")
        self.client.post(self.url, form)
        return self.text()

    def confirm(self):
        return self.send({"confirm": ""})
