"""`reeltag categories`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from app.cli import console

cli = Typer(help="Fill the is-a repository, and list the categories that it gives.", no_args_is_help=True)


@cli.command()
def mine(
    files: Annotated[
        list[Path] | None,
        Argument(help="English text, plain or compressed.", exists=True, dir_okay=False),
    ] = None,
    queries: Annotated[
        list[Path] | None,
        Option(help="A search log, one query a line, of further instances.", exists=True, dir_okay=False),
    ] = None,
) -> None:
    """Find is-a pairs in text files or, without any, in the descriptions of public videos."""
    from app.service import categories, classifiers

    with console.the_site() as site, console.showing_progress() as progress:
        known = classifiers.known_instances(site).union(categories.queries_in(queries or ()))
        if not known:
            print("Instances must be tags of the site or lines of --queries, and there are none yet.")
        for path in files or ():
            progress(f"Mining {path}")
            print(f"{path}: {categories.mine_file(site, path, known):,} pairs.")
        if not files:
            progress("Mining descriptions")
            print(f"Descriptions: {categories.mine_descriptions(site, known):,} pairs.")
        print(classifiers.rediscover(site, progress))


@cli.command()
def load(
    sources: Annotated[
        list[Path], Argument(help="WordNet's folder, or a table of instance and category.", exists=True)
    ],
) -> None:
    """Load ready-made is-a pairs."""
    from app.service import categories, classifiers

    with console.the_site() as site, console.showing_progress() as progress:
        for path in sources:
            progress(f"Loading {path}")
            print(f"{path}: {categories.load_pairs(site, path):,} pairs.")
        print(classifiers.rediscover(site, progress))


@cli.command()
def of(tag: str) -> None:
    """Show a tag's best categories in the repository, with their scores."""
    from app.language.tags import fold
    from app.storage.is_a import repository_of

    with console.the_site() as site, site.database.read() as connection:
        best = repository_of(connection, site.settings, [fold(tag)]).best(fold(tag))
    print("\n".join(f"{one.score:8g}  {one.link.category}" for one in best) or "No pair has that instance.")


@cli.command("list")
def list_() -> None:
    """List the site's categories with their tags."""
    from app.cache.corpus import CorpusCache
    from app.service import categories

    with console.the_site() as site:
        found = categories.current(CorpusCache(site))
    lines = (f"{category.name}: {', '.join(category.tags)}" for category in found)
    print("\n".join(lines) or "There are no categories. `reeltag train` says why.")
