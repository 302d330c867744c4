from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="expert",
            name="mail_new_events",
            field=models.BooleanField(db_default=True, default=True),
        ),
    ]
