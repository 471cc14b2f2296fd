"""`reeltag rebuild-vocabulary`."""

import typer


def rebuild_vocabulary() -> None:
    """Rebuild the starter vocabulary's shipped text vectors from its word lists."""
    from app.encoders.siglip import SiglipText
    from app.vocabulary.build import build
    from app.vocabulary.vocabulary import SHIPPED
    from app.vocabulary.wordlist import STARTER_LISTS

    text = SiglipText()
    vocabulary = build(STARTER_LISTS, text.embed, text.space.name)
    vocabulary.save(SHIPPED)
    typer.echo(f"Wrote {len(vocabulary.terms):,} terms to {SHIPPED}.")
