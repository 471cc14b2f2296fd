from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models
from django.utils import timezone


class User(AbstractBaseUser):
    USERNAME_FIELD = "name"
    name = models.UUIDField(default=uuid4, unique=True)
    is_superuser = models.BooleanField(default=False)

    def has_contributor_access_to_media(self, media):
        return media.contributors.contains(self)


class Tag(models.Model):
    title = models.TextField(unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True)

    def update_tag_media(self):
        self.save(update_fields=["user"])


class Media(models.Model):
    uid = models.UUIDField(default=uuid4)
    friendly_token = models.TextField(default=uuid4)
    user = models.ForeignKey(User, models.CASCADE)
    contributors = models.ManyToManyField(User, related_name="+")
    channel_id = models.IntegerField(null=True)
    title = models.TextField()
    description = models.TextField()
    state = models.TextField(default="public")
    is_reviewed = models.BooleanField(default=True)
    add_date = models.DateTimeField(default=timezone.now)
    media_type = models.TextField(default="video")
    media_file = models.FileField()
    tags = models.ManyToManyField(Tag)

    def update_search_vector(self):
        pass


class Subtitle(models.Model):
    media = models.ForeignKey(Media, models.CASCADE, related_name="subtitles")
    subtitle_file = models.FileField()
