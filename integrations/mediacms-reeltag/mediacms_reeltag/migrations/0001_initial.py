from django.db import migrations, models
from django.utils import timezone

_KINDS = [("video", "Video"), ("file", "File"), ("user", "User")]
_ID = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    initial = True
    operations = [  # noqa: RUF012
        migrations.CreateModel(
            "Change",
            [
                ("id", _ID),
                ("kind", models.CharField(choices=_KINDS, max_length=8)),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("suggestion_id", models.CharField(blank=True, max_length=256)),
                ("due_at", models.DateTimeField(db_index=True, default=timezone.now)),
            ],
        ),
        migrations.CreateModel(
            "SentVideo",
            [
                ("video_id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("file_version", models.TextField(blank=True)),
            ],
        ),
    ]
