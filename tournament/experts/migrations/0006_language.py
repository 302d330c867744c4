from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experts", "0005_inbox")]

    operations = [
        migrations.AddField(
            "expert", "language", models.CharField(db_default="en", default="en", max_length=15)
        ),
        migrations.AddField(
            "expert", "has_chosen_language", models.BooleanField(db_default=False, default=False)
        ),
    ]
