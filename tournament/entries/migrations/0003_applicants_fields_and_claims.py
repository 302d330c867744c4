import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("entries", "0002_name_tables_by_subject"),
        ("tournaments", "0004_series_and_settings"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="admitted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="claim_address",
            field=models.EmailField(blank=True, db_default="", db_index=True, max_length=254),
        ),
        migrations.AddField(
            model_name="entry",
            name="exclusion_code",
            field=models.CharField(blank=True, db_default="", default="", max_length=20),
        ),
        migrations.AddField(
            model_name="entry",
            name="is_waiting",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="removed_expert",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="removed_entries",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="invite",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="joinrequest",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="joinrequest",
            name="declined_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="invite",
            name="email",
            field=models.EmailField(db_index=True, max_length=254),
        ),
        migrations.CreateModel(
            name="EntrantField",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=100)),
                ("is_public", models.BooleanField(default=False)),
                ("is_asked", models.BooleanField(default=False)),
                ("choices", models.JSONField(default=list)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrant_fields",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="FieldValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=200)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="field_values",
                        to="entries.entry",
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="field_values",
                        to="entries.entrantfield",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerOrganiser",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "expert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_organisers",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="entrantfield",
            constraint=models.UniqueConstraint(
                fields=("tournament", "label"), name="one_field_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="fieldvalue",
            constraint=models.UniqueConstraint(fields=("field", "entry"), name="one_value_each"),
        ),
        migrations.AddConstraint(
            model_name="formerorganiser",
            constraint=models.UniqueConstraint(
                fields=("tournament", "expert"), name="one_former_each"
            ),
        ),
    ]
