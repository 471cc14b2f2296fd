"""`reeltag catalogue`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from app.cli import console

cli = Typer(help="Tag the stored videos that have few tags or none.", no_args_is_help=True)


@cli.command()
def scan(
    fewer_than: Annotated[
        int | None, Option(min=1, help="Take videos with fewer tags than this (3).")
    ] = None,
    start_over: Annotated[
        bool, Option("--start-over", help="Also take those that wait, were skipped or were accepted.")
    ] = False,
) -> None:
    """Propose tags, and apply none. If it is interrupted, run it again to go on."""
    from app.cache.corpus import CorpusCache
    from app.records import FEW_TAGS
    from app.service import proposals

    with console.the_site() as site, console.showing_progress() as progress:
        if start_over:
            proposals.start_over(site)
        done = proposals.scan(CorpusCache(site), fewer_than or FEW_TAGS, progress)
    print(f"Videos with new proposals: {done.proposed:,}. Review them at /admin/review.")
    if done.postponed:
        print(f"Still being read or edited, and left for the next scan: {done.postponed:,}.")


@cli.command()
def accept(
    min_score: Annotated[float, Option(min=0, max=1, help="Accept the tags with at least this score.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only count them.")] = False,
) -> None:
    """Accept proposed tags in bulk, without a look at each."""
    from app.cache.corpus import CorpusCache
    from app.service import reviews

    with console.the_site() as site:
        total = reviews.accept_above(CorpusCache(site), min_score, dry_run)
    print(f"{'Would accept' if dry_run else 'Accepted'} {total.tags:,} tags on {total.videos:,} videos.")


@cli.command()
def export(file: Annotated[Path, Argument(help="A new .csv file.", dir_okay=False)]) -> None:
    """Write the accepted tags that no platform has collected as a table."""
    from app.errors import InvalidInput
    from app.importers import spreadsheet
    from app.service import reviews

    if file.suffix.lower() != ".csv" or file.exists():
        raise InvalidInput(f"{file} must end in .csv, and not exist yet. Choose another name.")
    with console.the_site() as site:
        spreadsheet.write_csv(file, reviews.table(site))
