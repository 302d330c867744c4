from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("resolution", "0002_name_tables_by_subject"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="closesummary",
            name="history",
        ),
        migrations.RemoveField(
            model_name="closesummary",
            name="history_times",
        ),
        migrations.RemoveField(
            model_name="closesummary",
            name="spread",
        ),
    ]
