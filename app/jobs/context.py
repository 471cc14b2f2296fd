"""What a worker lends to its jobs."""

from typing import NamedTuple

from app.cache.visual import VisualCache
from app.cache.vocabulary import OwnTermsCache
from app.service.extraction import ExtractionPipeline
from app.storage.site import Site


class Context(NamedTuple):
    site: Site
    pipeline: ExtractionPipeline
    visual_cache: VisualCache
    terms_cache: OwnTermsCache
