from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("forecasts", "0001_split_by_subject"),
    ]

    operations = [
        migrations.RenameIndex(
            model_name="forecast",
            new_name="forecasts_f_entry_i_729ad9_idx",
            old_name="events_fore_entry_i_42dc9f_idx",
        ),
        migrations.AlterModelTable(
            name="forecast",
            table=None,
        ),
    ]
