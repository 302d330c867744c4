from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("tournaments", "0001_split_by_subject"),
    ]

    operations = [
        migrations.AlterModelTable(
            name="alias",
            table=None,
        ),
        migrations.AlterModelTable(
            name="tournament",
            table=None,
        ),
    ]
