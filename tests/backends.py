"""Real PostgreSQL, Redis and S3 servers, each on a free loopback port and gone afterwards."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import boto3
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.servers import eventually, free_port


class NotInstalled(Exception):
    pass


def _program(name, *also_in):
    if found := shutil.which(name, path=os.pathsep.join([*map(str, also_in), os.environ["PATH"]])):
        return found
    raise NotInstalled(f"{name} is not installed")


class Backend:
    stop_signal = signal.SIGKILL
    user = None

    def __init__(self):
        self.port = free_port()
        self.process = None

    def prepare(self):
        pass

    def spawn(self, command):
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, user=self.user)

    def start(self):
        self.process = self.spawn(self.command())
        eventually(self._is_up)

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()[-2000:]
        return self.answers()

    def stop(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(60)

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="reeltag-test-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)


class Postgres(Backend):
    stop_signal = signal.SIGINT  # a fast shutdown
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, durable=False):
        super().__init__()
        self._durable = durable
        self._bin = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-D", "data", "-U", "reeltag", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        assert self.spawn([_program("initdb", *self._bin), *options]).wait() == 0

    def command(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [_program("postgres", *self._bin), *options, *([] if self._durable else ["-F"])]

    def url(self, database):
        return f"postgresql://reeltag:password-for-tests@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def answers(self):
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def drop_database(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def new_database(self, options=""):
        self.execute(f"CREATE DATABASE {(name := f'site_{uuid4().hex}')} {options}")
        return self.url(name)


class PgBouncer(Backend):
    """In transaction mode, and with a clean session for each transaction."""

    user = Postgres.user

    def __init__(self, postgres):
        super().__init__()
        self._postgres = postgres

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port} user=reeltag\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_reset_query_always = 1\n"
        )

    def command(self):
        return [_program("pgbouncer", "/usr/sbin"), "pgbouncer.ini"]

    url, execute, answers = Postgres.url, Postgres.execute, Postgres.answers


class Redis(Backend):
    """It saves nothing, so it always starts empty."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def ask(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def answers(self):
        try:
            return self.ask("PING")
        except redis.ConnectionError:
            return False


class S3(Backend):
    """moto's server."""

    def __init__(self):
        super().__init__()
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "for-tests",
            "AWS_SECRET_ACCESS_KEY": "for-tests",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id="for-tests",
            aws_secret_access_key="for-tests",
            config=Config(retries={"total_max_attempts": 1}),
        )

    def command(self):
        return [_program("moto_server", Path(sys.executable).parent), "-H", "127.0.0.1", "-p", str(self.port)]

    def answers(self):
        try:
            return self.client.list_buckets()
        except (BotoCoreError, ClientError):
            return False

    def new_bucket(self):
        self.client.create_bucket(Bucket=(name := f"site-{uuid4().hex}"))
        return name

    def keys(self, bucket):
        return [stored["Key"] for stored in self.client.list_objects_v2(Bucket=bucket).get("Contents", ())]
