"""Brings a database to the schema of this release."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text

from app.errors import Conflict
from app.storage.database import Database
from app.storage.schema import VERSION


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def migrate(database: Database) -> None:
    with database.read() as connection:
        found = _version(connection)
    if found == VERSION:
        return
    if found and found > VERSION:
        raise Conflict(f"The database has schema {found}, and this reeltag knows {VERSION}. Upgrade reeltag.")

    from alembic import command  # slow to import, and rarely needed
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('reeltag.migrate'))"))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
