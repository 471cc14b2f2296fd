"""The real app, Django and reeltag, around a stand-in for MediaCMS. Tests run the Celery tasks by hand."""

import sys
from pathlib import Path
from types import SimpleNamespace

import django
import pytest
from celery import Celery
from django.conf import settings as django_settings
from django.core.management import call_command
from django.test import Client as Browser
from django.test import override_settings
from reeltag_client import Client

from tests.servers import API_KEY, free_port

_MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "mediacms_reeltag.middleware.ReeltagMiddleware",
]


@pytest.fixture(scope="session")
def celery(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mediacms")
    sys.path.append(str(Path(__file__).with_name("stand_in")))
    django_settings.configure(
        SECRET_KEY="for tests",
        ALLOWED_HOSTS=["*"],
        LOGGING_CONFIG=None,
        INSTALLED_APPS=["files", "mediacms_reeltag"],
        MIDDLEWARE=_MIDDLEWARE,
        SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
        ROOT_URLCONF="files.urls",
        AUTH_USER_MODEL="files.User",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db"}},
        MEDIA_ROOT=folder,
        REELTAG_URL=server.url,
        REELTAG_API_KEY=API_KEY,
    )
    django_settings.INSTALLED_APPS += ["django.contrib.contenttypes", "django.contrib.auth"]
    app = Celery(broker="memory://")
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    return app


@pytest.fixture
def cms(celery, server):
    from files import models
    from mediacms_reeltag import tasks
    from mediacms_reeltag.models import Change

    celery.set_current()
    Change.objects.all().delete()

    def work():
        for task in (tasks.apply_accepted_tags, tasks.send_changes, tasks.send_files):
            task()

    def browser(user):
        (signed_in := Browser()).force_login(user)
        return signed_in

    def upload(tags=(), **fields):
        media = models.Media.objects.create(**{"user": owner, "title": "Pumpernickel"} | fields)
        media.tags.set(models.Tag.objects.get_or_create(title=title)[0] for title in tags)
        return media

    owner = models.User.objects.create()
    with Client(server.url, API_KEY) as reeltag:
        yield SimpleNamespace(
            models=models,
            changes=Change.objects,
            owner=owner,
            upload=upload,
            work=work,
            browser=browser,
            reeltag=reeltag,
            stored=lambda media: reeltag.get_video(media.uid.hex),
            folder=Path(django_settings.MEDIA_ROOT),
        )


@pytest.fixture
def outage():
    """While this is entered, nothing listens at reeltag's address."""
    return override_settings(REELTAG_URL=f"http://127.0.0.1:{free_port()}")
