from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("events", "0013_copies_of_a_repetition")]

    operations = [migrations.RemoveField("repetition", "times")]
