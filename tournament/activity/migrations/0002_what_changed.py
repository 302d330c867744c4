from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("activity", "0001_actions")]

    operations = [
        migrations.AddField("action", "first_seq", models.PositiveIntegerField(default=0)),
        migrations.AddField("action", "record_count", models.PositiveIntegerField(default=0)),
        migrations.AddField("action", "differences", models.JSONField(default=list)),
    ]
