from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def move_files_to_pieces(apps: Any, schema_editor: Any) -> None:
    """An import that was under way gets a new preview, with the new reader's questions."""
    Import, Piece = (apps.get_model("transfer", name) for name in ("Import", "Piece"))
    for job in Import.objects.exclude(state="done").iterator(1):
        for slot in ("main", "forecasts"):
            if data := getattr(job, f"{slot}_data"):
                Piece.objects.create(job=job, slot=slot, data=data)
        said = {name: value for name, value in job.layout.items() if name != "ignore"}
        said["columns"] = {header: role for role, header in said.get("columns", {}).items()}
        said["columns"] |= dict.fromkeys(job.layout.get("ignore", ()), "ignore")
        layout = {"main": {"dates": said.get("dates", "auto")}, "forecasts": said}
        Import.objects.filter(pk=job.pk).update(state="reading", layout=layout, report={})


class Migration(migrations.Migration):
    dependencies = [("transfer", "0002_split_by_subject")]

    operations = [
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slot",
                    models.CharField(
                        choices=[("main", "Main"), ("forecasts", "Forecasts")], max_length=10
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="transfer.import",
                    ),
                ),
            ],
        ),
        migrations.RunPython(move_files_to_pieces),
    ]
