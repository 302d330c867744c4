import re
from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations, models

_PERIODS = {"week": timedelta(weeks=1), "month": timedelta(days=365.25 / 12)}


def find_copies(apps: Apps, _: object) -> None:
    """Only their count was stored, so they are known by their titles and their closes."""
    for repetition in apps.get_model("events", "Repetition").objects.select_related("event"):
        first = repetition.event
        later = apps.get_model("events", "Event").objects.filter(
            tournament=first.tournament_id, number__gt=first.number
        )
        title = re.escape(repetition.title).replace(re.escape("{date}"), r"\d+ \w+ \d+")
        repetition.copies = [0] * repetition.times
        rows = later.order_by("-number").values_list("number", "title", "scheduled_close")
        for number, its_title, close in rows:
            step = round((close - repetition.closes_at) / _PERIODS[repetition.every])
            if 1 <= step <= repetition.times and re.fullmatch(title, its_title):
                repetition.copies[step - 1] = number
        repetition.save(update_fields=["copies"])


class Migration(migrations.Migration):
    dependencies = [("events", "0012_merged_entries")]

    operations = [
        migrations.AddField("repetition", "copies", models.JSONField(default=list)),
        migrations.RunPython(find_copies),
    ]
