"""Runs a copy of MediaCMS on loopback, with its own PostgreSQL, Redis and Celery worker."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg

from tests.backends import Postgres, Redis
from tests.servers import API_KEY, eventually, free_port

INTEGRATIONS = Path(__file__).resolve().parents[2]
_NOT_NEEDED = shutil.ignore_patterns(
    ".git", "frontend", "frontend-tools", "node_modules", "local_settings.py"
)
_FOR_THIS_RUN = """
from cms.settings import BASE_DIR, CACHES, DATABASES

FRONTEND_HOST = {url!r}
DATABASES["default"] |= {{"NAME": "postgres", "USER": "reeltag", "PORT": {postgres}}}
REDIS_LOCATION = BROKER_URL = CELERY_RESULT_BACKEND = CACHES["default"]["LOCATION"] = {redis!r}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
PORTAL_WORKFLOW = "private"  # so that publishing is a step of its own
DO_NOT_TRANSCODE_VIDEO = True
STATICFILES_DIRS, STATIC_ROOT = [BASE_DIR + "/static"], BASE_DIR + "/collected"
"""


def settings_of_the_guide(reeltag_url):
    block = (INTEGRATIONS.parent / "docs/mediacms.md").read_text().split("```python\n")[1].split("```")[0]
    lines = "\n".join(line.strip() for line in block.splitlines())
    return f"{lines}\nREELTAG_URL, REELTAG_API_KEY = {reeltag_url!r}, {API_KEY!r}\n"


class MediaCms:
    def __init__(self, folder, python, postgres, redis):
        self.folder, self.python, self.postgres = folder, python, postgres
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = folder / "cms/local_settings.py"
        self.settings.write_text(_FOR_THIS_RUN.format(url=self.url, postgres=postgres.port, redis=redis.url))
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self._options = {
            "cwd": folder,
            "env": inherited | {"SECRET_KEY": "for this run", "C_FORCE_ROOT": "1"},
        }

    def manage(self, *arguments):
        subprocess.run([self.python, "manage.py", *arguments], check=True, **self._options)

    def install_integration(self, reeltag_url):
        """The first steps of docs/mediacms.md."""
        packages = [INTEGRATIONS / "reeltag-client", INTEGRATIONS / "mediacms-reeltag"]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", self.folder / "reeltag"]
        subprocess.run([*pip, *packages], check=True)
        self.settings.write_text(self.settings.read_text() + settings_of_the_guide(reeltag_url))
        self.manage("migrate", "--verbosity=0")

    @contextmanager
    def serving(self):
        web = ["manage.py", "runserver", "--noreload", "--insecure", f"127.0.0.1:{self.port}"]
        worker = ["-m", "celery", "-A", "cms", "worker", "--beat", "--concurrency=2", "-Q", "short_tasks"]
        with ExitStack() as stack:
            for name, arguments in {"web": web, "worker": worker}.items():
                log = stack.enter_context((self.folder / f"logs/{name}.log").open("a"))
                process = subprocess.Popen([self.python, *arguments], stdout=log, stderr=log, **self._options)
                stack.callback(process.wait)
                stack.callback(process.terminate)
            eventually(self._answers, seconds=300, pause=1)
            yield

    def _answers(self):
        try:
            return httpx.get(f"{self.url}/robots.txt", timeout=60).is_success
        except httpx.TransportError:
            return False

    def media(self):
        """By reeltag's id for it: its token, its state and its tags, as MediaCMS's database has them."""
        query = """SELECT m.uid, m.friendly_token, m.state, array_remove(array_agg(t.title), NULL)
            FROM files_media m LEFT JOIN files_media_tags l ON l.media_id = m.id
            LEFT JOIN files_tag t ON t.id = l.tag_id GROUP BY m.id"""
        with psycopg.connect(self.postgres.url("postgres")) as connection:
            rows = connection.execute(query).fetchall()
        return {
            uid.hex: {"token": token, "state": state, "tags": set(tags)} for uid, token, state, tags in rows
        }


@contextmanager
def prepared(source, python, folder):
    """MediaCMS with empty tables, and without the integration."""
    shutil.copytree(source, folder, ignore=_NOT_NEEDED)
    with Postgres() as postgres, Redis() as redis:
        site = MediaCms(folder, python, postgres, redis)
        site.manage("migrate", "--verbosity=0")
        yield site
