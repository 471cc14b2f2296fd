"""Rebuilds the tagger that ships in the package."""

from collections.abc import Sequence
from pathlib import Path

from app.encoders.minilm import TextEncoder
from app.encoders.minilm_convert import checkpoint_tensors
from app.encoders.minilm_files import RECIPE
from app.encoders.model_cache import checkpoint_of
from app.errors import Unavailable
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.evaluations import import_files
from app.storage import videos
from app.storage.site import scratch_site
from app.tagger.network import SHIPPED_HEAD, SHIPPED_LAYERS
from app.training import tagger_texts


def rebuild(settings: Settings, logs: Sequence[Path], progress: Progress) -> int:
    """Returns the number of uploads that it was tuned on."""
    try:
        from app.tagger.fitting import fit
    except ModuleNotFoundError as error:
        raise Unavailable("Tuning the tagger needs PyTorch. Install `torch` first.") from error
    texts = list(tagger_texts.of_examples())
    for log in logs:
        with scratch_site(settings) as site:
            import_files(site, [log], progress)
            with site.database.read() as connection:
                texts += tagger_texts.of_log(list(videos.in_time_order(connection)))
    encoder = TextEncoder(settings.text_model)
    base = checkpoint_tensors(checkpoint_of(RECIPE, settings.text_model))
    fit(texts, encoder, base, (SHIPPED_LAYERS, SHIPPED_HEAD), settings.lanes, progress)
    return len(texts)
