"""A rollback from before the upgrade holds after it."""

import pytest
from sqlalchemy import MetaData

from app.storage import models
from app.storage.database import Database
from app.storage.migrate import migrate, upgrade


@pytest.mark.parametrize(("active", "held"), [(0, True), (1, True), (2, False)])
def test_model_is_held_unless_the_newest_served(tmp_path, active, held):
    database = Database(f"sqlite:///{tmp_path}/db")
    with database.write_alone() as connection:
        upgrade(connection, "0002")
        (old := MetaData()).reflect(connection)
        for version in (1, 2):
            row = {"version": version, "active": version == active, "created_at": 1}
            connection.execute(old.tables["models"].insert(), row | {"report": {}, "parameters": {}})
    migrate(database)
    with database.read() as connection:
        assert models.is_held(connection) == held
    database.close()
