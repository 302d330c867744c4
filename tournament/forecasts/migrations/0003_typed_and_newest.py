from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("forecasts", "0002_name_tables_by_subject")]

    operations = [
        migrations.RenameField("forecast", "quantiles", "typed"),
        migrations.AddIndex(
            "forecast", models.Index(fields=["entry", "event", "at", "id"], name="own_forecasts")
        ),
        migrations.RemoveIndex("forecast", "forecasts_f_entry_i_729ad9_idx"),
    ]
