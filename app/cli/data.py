"""`reeltag import`, `export` and `migrate`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from app.cli import console
from app.errors import InvalidInput

_MOST_REFUSALS_SHOWN = 200
_WHICH_SITE = "Give the command the service's REELTAG_DATA_DIR or REELTAG_DATABASE_URL."


def import_(
    sources: Annotated[
        list[str], Argument(help="Files, folders, a backup or the URL of a PeerTube instance.")
    ],
    visibility: Annotated[str | None, Option(help="For videos that state none: public, private, …")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check and count, but store nothing.")] = False,
    user: Annotated[str | None, Option(help="The account of rows that name none.")] = None,
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/2024.")] = None,
    tag_separator: Annotated[str | None, Option(help="What stands between the tags in a cell.")] = None,
    column: Annotated[list[str] | None, Option(metavar="FIELD=HEADING", help="Where a field is.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    encoding: Annotated[str, Option(help="Of text files.")] = "utf-8-sig",
    token: Annotated[
        str | None, Option(envvar="REELTAG_PEERTUBE_TOKEN", help="For private PeerTube videos.")
    ] = None,
) -> None:
    """Import videos or subscriptions. Returns when they are usable; running it again is harmless."""
    from contextlib import nullcontext

    from app.importers.source import BadRow, Options, read
    from app.jobs import cleanup
    from app.service import exports
    from app.service.imports import Import

    if any("=" not in pair for pair in column or ()):
        raise InvalidInput("Write --column FIELD=HEADING, or --column FIELD= to leave the field out.")
    if any(map(exports.is_backup, sources)):
        if len(sources) > 1:
            raise InvalidInput("A backup is restored by itself. Import the other files afterwards.")
        return _restore(Path(sources[0]), dry_run)

    fetches = not dry_run and any("://" in source or source.lower().endswith(".zip") for source in sources)
    with (
        console.the_site() as site,
        console.showing_progress() as progress,
        cleanup.downloads(site) if fetches else nullcontext() as downloads,
    ):
        columns = dict(pair.partition("=")[::2] for pair in column or ())
        notify = partial(print, file=sys.stderr)
        options = Options(user, date_order, tag_separator, columns, sheet, encoding, token, downloads, notify)

        def refuse(row: BadRow) -> None:
            if job.summary["refused"] <= _MOST_REFUSALS_SHOWN:
                print(f"{row.where}: {row.cause}", file=sys.stderr)

        job = Import(site, refuse, progress, visibility, dry_run)
        for source in sources:
            job.add(read(source, options))
        job.read_media()
        job.finish_encoding()
        job.extract_slowly()
    counts = ", ".join(f"{count:,} {what}" for what, count in job.summary.items() if count)
    print(f"{'Dry run' if dry_run else 'Imported'}: {counts or 'nothing'}.")
    if job.summary["refused"]:
        raise Exit(1)
    return None


def _restore(path: Path, dry_run: bool) -> None:
    from app.service.exports import restore

    with console.the_site() as site, console.showing_progress() as progress:
        rows, settings = restore(site, path, progress, dry_run)
    counts = ", ".join(f"{table} {count:,}" for table, count in rows.items() if count)
    print(f"{'Dry run' if dry_run else 'Restored'}: {counts or 'nothing'}.")
    for name, value in settings.items():
        print(f"The backup was made with REELTAG_{name.upper()}={'' if value is None else value}.")


def export(
    file: Annotated[
        Path | None, Argument(help="A .zip, .jsonl or .jsonl.gz file; by default, standard output.")
    ] = None,
) -> None:
    """Write a full backup (.zip), or the videos and subscriptions in the import format."""
    from app.service import exports
    from app.storage.site import has_site

    if file and not file.name.lower().endswith((".zip", ".jsonl", ".jsonl.gz")):
        raise InvalidInput(
            "End the name in .zip for a full backup, or in .jsonl or .jsonl.gz for videos alone."
        )
    # Opening a site creates it, and its empty export would then pass for a backup, or replace one.
    chosen = console.settings()
    if not has_site(chosen):
        raise InvalidInput(f"There is no site in {chosen.data_dir}. {_WHICH_SITE}")
    with console.the_site() as site:
        if file and file.is_file() and file.stat().st_size and not any(exports.json_lines(site)):
            raise InvalidInput(f"The site has no videos, so {file} stays as it is. {_WHICH_SITE}")
        if file is None:
            sys.stdout.writelines(exports.json_lines(site))
        else:
            with console.showing_progress() as progress:
                exports.export(site, file, progress)


def migrate() -> None:
    """Bring the database's schema up to date."""
    with console.the_site():
        print("The database is up to date.")
