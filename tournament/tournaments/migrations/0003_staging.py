from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0002_name_tables_by_subject"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="is_staged",
            field=models.BooleanField(default=False),
        ),
    ]
