"""What an extractor is. docs/contributing.md adds one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from pydantic import TypeAdapter

from app.extractors.inputs import Inputs
from app.extractors.results import Extraction, Results
from app.records import Form
from app.runtime.arrays import Picture
from app.runtime.settings import Settings

R = TypeVar("R")
_adapter = cache(TypeAdapter)


class Resources(Protocol):
    """What an extractor may use of its site."""

    @property
    def settings(self) -> Settings: ...

    def codebook(self, name: str, pictures: int, learn: Callable[[Sequence[Picture]], bytes]) -> bytes:
        """What `learn` makes of so many keyframes that are not private. It is kept from the first call on."""


class Extractor(ABC, Generic[R]):
    """Turns an upload into a result of type `R`.

    Every process imports the class, so its file imports no heavy library at the top. A process that
    extracts makes one instance when it first needs it, and may call that from several threads.
    """

    name: ClassVar[str]
    """In `pending`, `degraded` and exports."""
    result: ClassVar[Any]
    """The type `R`: anything that pydantic writes as JSON, unless `dumps` and `loads` are replaced."""
    model: str
    """What makes the results. It is stored with each."""
    slow: ClassVar[bool] = False
    """Whether the first reply does without it."""
    reads_form: ClassVar[bool] = False
    """For a slow one: it gets no file, and runs again when the form's text or the file's results change."""
    awaited: ClassVar[bool] = True
    """For a slow one: whether its result can change the tags of the upload's own form."""

    def __init__(self, resources: Resources) -> None:
        """The place to load a model. If this fails, it is tried again for the next upload."""
        self.resources = resources

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return True

    @classmethod
    def wants(cls, form: Form, results: Results) -> bool:
        """A cheap check, before any work is queued. A slow extractor sees the results of the quick ones."""
        return True

    @abstractmethod
    def extract(self, inputs: Inputs) -> R | None:
        """`None` if there is nothing to find. An exception puts the extractor in `degraded`."""

    def model_for(self, inputs: Inputs) -> str:
        return self.model

    @classmethod
    def dumps(cls, result: R) -> bytes:
        return _adapter(cls.result).dump_json(result)

    @classmethod
    def loads(cls, data: bytes) -> R:
        result: R = _adapter(cls.result).validate_json(data)
        return result

    @classmethod
    def stored(cls, result: R | None, model: str) -> Extraction:
        return Extraction(cls.name, model, b"" if result is None else cls.dumps(result), cls.reads_form)


AnyExtractor = type[Extractor[Any]]
