"""`reeltag rebuild-vocabulary`."""

from pathlib import Path
from typing import Annotated

import typer


def rebuild_vocabulary(
    media: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True, dir_okay=False, help="Varied videos and pictures, to refit the bias too."
        ),
    ] = None,
) -> None:
    """Rebuild the starter vocabulary's shipped text vectors from its word lists."""
    from app.encoders.siglip import SiglipEncoder, SiglipText
    from app.vocabulary.background import SHIPPED as BACKGROUND
    from app.vocabulary.build import build, fit_background
    from app.vocabulary.vocabulary import SHIPPED
    from app.vocabulary.wordlist import STARTER_LISTS

    text = SiglipText()
    vocabulary = build(STARTER_LISTS, text.embed, text.space.name)
    vocabulary.save(SHIPPED)
    typer.echo(f"Wrote {len(vocabulary.terms):,} terms to {SHIPPED}.")
    if media:
        fit_background(media, SiglipEncoder(), vocabulary).save(BACKGROUND)
        typer.echo(f"Wrote the statistics of {len(media):,} files to {BACKGROUND}.")
