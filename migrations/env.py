"""Runs on the connection that `app.storage.migrate` passes in."""

from alembic import context

from app.storage.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
