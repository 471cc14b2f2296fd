"""Settings, read from environment variables that begin with `REELTAG_`."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.errors import InvalidInput
from app.records import explain


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _scheme(*known: str) -> AfterValidator:
    """A URL of one of these kinds. The empty one stands for a plain path."""

    def check(url: SecretStr | str) -> SecretStr | str:
        scheme, separator, _ = (url if isinstance(url, str) else url.get_secret_value()).partition("://")
        if (scheme.partition("+")[0] if separator else "") not in known:
            raise ValueError(f"it must begin with {' or '.join(f'{name}://' for name in known if name)}")
        return url

    return AfterValidator(check)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


Keys = Annotated[list[SecretStr], NoDecode, BeforeValidator(_split)]
GIB = 1 << 30


class Settings(BaseSettings):
    """docs/settings.md describes each one."""

    model_config = SettingsConfigDict(env_prefix="REELTAG_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("reeltag"))
    api_key: Keys = []
    admin_key: Keys = []
    database_url: Annotated[SecretStr, _scheme("postgresql", "postgres", "sqlite")] | None = None
    redis_url: Annotated[SecretStr, _scheme("redis", "rediss")] | None = None
    storage_url: Annotated[str, _scheme("s3", "file", "")] | None = None

    encoder: Literal["siglip", "visual-words"] = "siglip"
    model: str = "google/siglip2-base-patch16-224"
    vocabulary: FilePath | None = None
    starter_vocabulary: bool = True
    descriptor: bool = False
    lanes: PositiveInt = Field(default_factory=lambda: min(_cores(), 8))

    platform: Literal["peertube", "youtube", "mediacms"] | None = None
    cors_origins: Annotated[list[str], NoDecode, BeforeValidator(_split)] = []
    wait_seconds: float = Field(30, ge=0)
    max_upload_bytes: PositiveInt = 256 * GIB
    max_waiting_bytes: PositiveInt = 512 * GIB
    max_waiting_forms: PositiveInt = 200
    max_waiting_media: PositiveInt = 2_000
    max_requests: PositiveInt = 1_000
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    token_seconds: PositiveInt = 3600
    retrain: Literal["auto", "off"] | PositiveFloat = "auto"

    @classmethod
    def from_environment(cls) -> "Settings":
        try:
            return cls()
        except ValidationError as error:
            raise InvalidInput(f"A REELTAG_ setting is wrong. {explain(error)}") from None
