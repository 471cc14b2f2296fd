"""What reeltag has yet to be told, and which files it has."""

from django.db import models
from django.utils import timezone


class Kind(models.TextChoices):
    VIDEO = "video"
    FILE = "file"
    USER = "user"


class Change(models.Model):
    """Names what has changed. Its state is read when it is sent, so the order of changes does not matter."""

    kind = models.CharField(max_length=8, choices=Kind.choices)
    key = models.CharField(max_length=64, db_index=True)
    suggestion_id = models.CharField(max_length=256, blank=True)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)


class SentVideo(models.Model):
    video_id = models.CharField(max_length=64, primary_key=True)
    file_version = models.TextField(blank=True)
