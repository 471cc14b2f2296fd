"""The `reeltag` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import os
import sys

import typer

from app.cli import catalogue, categories, data, evaluate, rebuild, serve, suggest, train, vocabulary, worker
from app.errors import ReeltagError

cli = typer.Typer(
    help="Suggests tags while someone uploads a video.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(serve.serve)
cli.command()(worker.worker)
cli.command()(suggest.suggest)
cli.command("import")(data.import_)
cli.command()(data.export)
cli.command()(train.train)
cli.command()(train.models)
cli.command()(evaluate.evaluate)
cli.add_typer(catalogue.cli, name="catalogue")
cli.add_typer(categories.cli, name="categories")
cli.add_typer(vocabulary.cli, name="vocabulary")
cli.command()(data.migrate)
cli.command()(rebuild.rebuild_ranker)
cli.command()(rebuild.rebuild_tagger)
cli.command()(rebuild.rebuild_topics)
cli.command()(rebuild.rebuild_vocabulary)


def main() -> None:
    # Matrices here are small, and BLAS threads would spin on the cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The collector would spend a quarter of a short command walking the libraries, as they load and unload.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        cli()
    except (ReeltagError, OSError) as error:
        print(f"reeltag: {error}", file=sys.stderr)
        sys.exit(1)
