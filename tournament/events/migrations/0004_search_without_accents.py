from typing import Any

from django.db import migrations

from forecasting.files.text import searchable


def strip_accents(apps: Any, schema_editor: Any) -> None:
    events = apps.get_model("events", "Event").objects
    for pk, text in list(events.values_list("pk", "search_text")):
        if searchable(text) != text:
            events.filter(pk=pk).update(search_text=searchable(text))


class Migration(migrations.Migration):
    dependencies = [("events", "0003_order_conditions_and_suggestions")]
    operations = [migrations.RunPython(strip_accents, migrations.RunPython.noop)]
