from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0004_search_without_accents"),
        ("notices", "0003_from_flags_to_cursors"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="event",
            name="unmailed_events",
        ),
        migrations.RemoveField(
            model_name="event",
            name="is_mailed",
        ),
    ]
