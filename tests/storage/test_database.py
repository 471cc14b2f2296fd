import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import SecretStr
from sqlalchemy import event, text

from app.errors import Conflict
from app.jobs import cleanup
from app.service import exports, videos
from app.storage import schema
from app.storage.database import Database, Outage
from app.storage.migrate import migrate
from app.storage.site import open_site
from tests.calls import quiet
from tests.servers import free_port
from tests.stored import count, give_keyframe, put


def test_migrations_make_the_tables_of_the_schema(database):
    with database.read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_newer_schema_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="Upgrade reeltag"):
        migrate(database)


def test_sqlite_is_copied_before_a_migration(site, monkeypatch):
    put(site, "v")
    monkeypatch.setattr(schema, "VERSION", "9999")
    with open_site(site.settings):
        pass
    with closing(sqlite3.connect(site.settings.data_dir / "reeltag.db.before-migration")) as copy:
        assert copy.execute("SELECT id FROM videos").fetchall() == [("v",)]


def test_full_database_refuses_a_write_whole_and_takes_it_once_there_is_room(site):
    def set_quota(connection, *_):
        connection.execute(f"PRAGMA max_page_count={pages}")

    event.listen(site.database.engine, "checkout", set_quota)
    pages = 1  # as many as it has
    with pytest.raises(Outage, match="full"):
        put(site, "v", description="x" * 50_000)
    assert count(site, schema.videos) == count(site, schema.changes) == 0
    pages = 1_000_000
    assert put(site, "v", description="x" * 50_000) == "created"


def test_unreachable_database_is_an_outage_that_hides_the_password():
    database = Database(f"postgresql://reeltag:hunter2@127.0.0.1:{free_port()}/site")
    with pytest.raises(Outage, match="refused") as raised, database.read():
        pass
    assert "hunter2" not in str(raised.value)


def live_and_erase(site, folder):
    for number in range(8):
        put(site, f"v{number}")
        give_keyframe(site, f"v{number}")
    exports.export(site, folder / "backup.zip", quiet)
    videos.erase_user(site, "u")
    cleanup.clean_up(site)
    assert count(site, schema.videos) == 0


def test_site_works_behind_pgbouncer(settings, postgres, pgbouncer, tmp_path):
    url = pgbouncer.url(postgres.new_database().rpartition("/")[2])
    with open_site(settings.model_copy(update={"database_url": SecretStr(url)})) as site:
        live_and_erase(site, tmp_path)


def test_no_statement_needs_returning_which_sqlite_3_34_lacks(site, tmp_path):
    statements = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    live_and_erase(site, tmp_path)
    assert statements and not [one for one in statements if "RETURNING" in one]
