from django.db import migrations

import tournament.arrays


class Migration(migrations.Migration):
    dependencies = [
        ("panels", "0001_initial"),
    ]

    # Models move between apps, and binary fields become arrays. No table changes.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="panel",
                    name="feature_values",
                    field=tournament.arrays.FloatsField(),
                ),
            ],
        ),
    ]
