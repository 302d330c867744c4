from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("events", "0005_leave_notices_to_cursors")]
    operations = [
        migrations.AddField(
            "repetition", name, models.DateTimeField(default=timezone.now), preserve_default=False
        )
        for name in ("closes_at", "due_at")
    ]
