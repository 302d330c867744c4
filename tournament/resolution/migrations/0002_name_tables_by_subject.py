from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("resolution", "0001_split_by_subject"),
    ]

    operations = [
        migrations.AlterModelTable(
            name="closesummary",
            table=None,
        ),
        migrations.AlterModelTable(
            name="scoreboard",
            table=None,
        ),
        migrations.AlterModelTable(
            name="settlement",
            table=None,
        ),
    ]
