from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("entries", "0001_split_by_subject"),
    ]

    operations = [
        migrations.AlterModelTable(
            name="entry",
            table=None,
        ),
        migrations.AlterModelTable(
            name="invite",
            table=None,
        ),
        migrations.AlterModelTable(
            name="joinrequest",
            table=None,
        ),
    ]
