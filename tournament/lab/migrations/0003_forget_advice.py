from django.apps.registry import Apps
from django.db import migrations


def forget_advice(apps: Apps, _: object) -> None:
    """It lacks the market, and is worked out again when someone asks."""
    apps.get_model("lab", "StoredAdvice").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("lab", "0002_split_by_subject")]
    operations = [migrations.RunPython(forget_advice, migrations.RunPython.noop)]
