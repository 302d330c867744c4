import re

from django.apps.registry import Apps
from django.db import migrations

from forecasting.units import microseconds

_ON_EVENTS = r"^(Edited|Closed|Resolved|Annulled|Settled|Took back the result of) events? "


def find_records(apps: Apps, _: object) -> None:
    """An action was logged under the lock that it wrote under, so its records are the last ones."""
    actions = apps.get_model("activity", "Action").objects
    ledger = apps.get_model("ledger", "LedgerRecord").objects
    on_events = actions.filter(what__regex=_ON_EVENTS).order_by("pk")
    for tournament in set(on_events.values_list("tournament", flat=True)):
        changes = ledger.filter(tournament=tournament, kind__in=["edit", "resolution"])
        rows = list(changes.order_by("-seq").values_list("seq", "at", "event_number"))
        for action in on_events.filter(tournament=tournament):
            since = []
            while rows and rows[-1][1] <= microseconds(action.at):
                since.append(rows.pop())
            numbers = set(map(int, re.findall(r"\d+", action.what)))
            if own := [
                seq for seq, at, number in since if at == since[-1][1] and number in numbers
            ]:
                action.first_seq, action.record_count = own[0], since[-1][0] - own[0] + 1
                action.save(update_fields=["first_seq", "record_count"])


class Migration(migrations.Migration):
    dependencies = [("activity", "0002_what_changed"), ("ledger", "0003_versions")]

    operations = [migrations.RunPython(find_records)]
