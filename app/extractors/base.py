"""What an extractor is."""

from abc import ABC
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import TypeAdapter

R = TypeVar("R")
_adapter = cache(TypeAdapter)


class Extractor(ABC, Generic[R]):
    """Turns an upload into a result of type `R`."""

    name: ClassVar[str]
    result: ClassVar[Any]
    """The type `R`: anything that pydantic can write as JSON."""

    @classmethod
    def dumps(cls, result: R) -> bytes:
        return _adapter(cls.result).dump_json(result)

    @classmethod
    def loads(cls, data: bytes) -> R:
        result: R = _adapter(cls.result).validate_json(data)
        return result
