from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def sort_comments(apps: Apps, editor: object) -> None:
    comments = apps.get_model("comments", "Comment").objects
    comments.filter(is_rationale=False).update(kind="discussion")
    # Version 1 dropped the mark, but the bots' client sends every comment as private by default.
    comments.filter(is_rationale=True, author__is_bot=True).update(
        kind="private", is_rationale=False
    )


class Migration(migrations.Migration):
    dependencies = [
        ("comments", "0002_name_tables_by_subject"),
        ("events", "0002_split_by_subject"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="comment",
            name="edited_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="comment",
            name="kind",
            field=models.CharField(
                choices=[
                    ("reason", "Reason"),
                    ("private", "Private"),
                    ("question", "Question"),
                    ("clarification", "Clarification"),
                    ("discussion", "Discussion"),
                ],
                default="reason",
                max_length=15,
            ),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(fields=["event", "kind"], name="comments_by_kind"),
        ),
        migrations.RunPython(sort_comments),
    ]
