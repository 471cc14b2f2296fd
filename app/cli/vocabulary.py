"""`reeltag vocabulary`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from app.cli import console

cli = Typer(help="Load and show the site's own terms.", no_args_is_help=True)


@cli.command()
def load(
    file: Annotated[Path, Argument(help="A plain list, a table or SKOS.", exists=True, dir_okay=False)],
    closed: Annotated[bool, Option("--closed", help="Offer no other tags.")] = False,
    language: Annotated[str | None, Option(help="Of the labels to offer. By default, the site's.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook that has several.")] = None,
    encoding: Annotated[str, Option(help="Of a text file that is not UTF-8.")] = "utf-8-sig",
) -> None:
    """Replace the site's own terms with those of a file."""
    from app.importers.options import Options
    from app.language.codes import language_code
    from app.service import vectors, vocabulary

    language = language and language_code(language)
    with console.the_site() as site:
        stored = vocabulary.load_file(site, file, Options(sheet=sheet, encoding=encoding), closed, language)
        role = "Only they are offered." if closed else "They are offered beside other tags."
        print(f"Terms: {len(stored.terms):,}. {role}")
        console.download_model(site.settings)
        with console.showing_progress() as progress:
            vectors.active_space(site)
            vocabulary.embed(site, progress)


@cli.command("list")
def list_() -> None:
    """Print each term as a JSON object."""
    from app.service import vocabulary

    with console.the_site() as site:
        for term in vocabulary.current(site).terms:
            print(term.model_dump_json(exclude_defaults=True))


@cli.command()
def clear() -> None:
    """Remove the site's own terms."""
    from app.service import vocabulary

    with console.the_site() as site:
        vocabulary.replace(site, [], closed=False)
