from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("forecasts", "0003_typed_and_newest")]

    operations = [
        migrations.AlterField(
            "forecast",
            "event",
            models.ForeignKey(
                "events.event", models.CASCADE, related_name="forecasts", db_index=False
            ),
        ),
        migrations.AddIndex(
            "forecast", models.Index(fields=["event", "id"], name="event_forecasts")
        ),
    ]
