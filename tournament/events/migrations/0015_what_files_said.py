import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0014_drop_count_of_copies"),
        ("tournaments", "0008_reasons_and_viewers"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="yields_to_files",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.CreateModel(
            name="FileZone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_zones",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("tournament", "name"), name="file_zone")
                ],
            },
        ),
    ]
