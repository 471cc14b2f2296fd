"""The commands that replace files that ship in the package."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from app.cli import console
from app.errors import InvalidInput

_ROOT = Path(__file__).parents[2]


def _require_clone() -> None:
    """Git can bring a replaced file back. In an installed package, every site would change for good."""
    if not (_ROOT / ".git").exists():
        raise InvalidInput(
            "This replaces a file that ships with reeltag, so run it in a clone. To fit a site, use "
            "`reeltag train`; to give it your own terms, set REELTAG_VOCABULARY."
        )


def rebuild_ranker(
    logs: Annotated[
        list[Path], Argument(help="Tagging logs in the import format, one for each site.", exists=True)
    ],
    output: Annotated[Path | None, Option(help="By default, the clone's own model.", dir_okay=False)] = None,
    replies: Annotated[
        Path | None,
        Option(
            help="A language model's tags by video id, as JSON. Only the second stage is fitted, to those.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
) -> None:
    """Fit the general model that ships in the package."""
    from app.service.shipped_ranker import rebuild, rebuild_second_stage

    if output is None:
        _require_clone()
    with console.showing_progress() as progress:
        if replies:
            written = rebuild_second_stage(console.settings(), logs, replies, output, progress)
        else:
            written = rebuild(console.settings(), logs, output, progress)
    print(f"Wrote {written}.")


def rebuild_tagger(
    logs: Annotated[
        list[Path], Argument(help="Tagging logs in the import format, one for each site.", exists=True)
    ],
) -> None:
    """Tune the tagger that ships in the package. Needs PyTorch."""
    from app.service.shipped_tagger import rebuild

    _require_clone()
    with console.showing_progress() as progress:
        uploads = rebuild(console.settings(), logs, progress)
    print(f"Tuned the tagger on {uploads:,} uploads.")


def rebuild_topics() -> None:
    """Refit the model of the starter topics to their lists and the example uploads."""
    from app.encoders.minilm import TextEncoder
    from app.tagger.tagger import Tagger
    from app.training.topic_fitting import fit_topics
    from app.vocabulary.topic_model import SHIPPED

    _require_clone()
    fit_topics(Tagger(TextEncoder())).save(SHIPPED)
    print(f"Wrote {SHIPPED}.")


def rebuild_vocabulary(
    media: Annotated[
        list[Path] | None,
        Argument(help="Varied videos and pictures, to refit the bias too.", exists=True, dir_okay=False),
    ] = None,
) -> None:
    """Rebuild the vectors that match the starter vocabulary to pictures."""
    from app.encoders.siglip import SiglipEncoder, SiglipText
    from app.vocabulary.background import SHIPPED as BACKGROUND
    from app.vocabulary.build import build, fit_background
    from app.vocabulary.vocabulary import SHIPPED
    from app.vocabulary.wordlist import STARTER_LISTS

    _require_clone()
    text = SiglipText()
    vocabulary = build(STARTER_LISTS, text.embed, text.space.name)
    vocabulary.save(SHIPPED)
    print(f"Wrote {len(vocabulary.terms):,} terms to {SHIPPED}.")
    if media:
        fit_background(media, SiglipEncoder(), vocabulary).save(BACKGROUND)
        print(f"Wrote the statistics of {len(media):,} files to {BACKGROUND}.")
