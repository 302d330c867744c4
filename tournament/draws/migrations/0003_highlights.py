from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0002_split_by_subject"),
        ("draws", "0002_split_by_subject"),
    ]

    operations = [
        migrations.RenameField(
            model_name="draw",
            old_name="story",
            new_name="highlights",
        ),
    ]
