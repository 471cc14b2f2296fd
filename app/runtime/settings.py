"""Settings, read from environment variables that begin with `REELTAG_`."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BeforeValidator,
    ByteSize,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.encoders.minilm_files import DEFAULT_TEXT_MODEL
from app.encoders.siglip_files import DEFAULT_MODEL
from app.encoders.whisper_files import DEFAULT_SPEECH_MODEL
from app.errors import InvalidInput
from app.records import Language, Platform, explain

_PREFIX = "REELTAG_"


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


def _origin(address: str) -> str:
    """As a browser states it: in lower case, and without a path or a default port."""
    return address if address == "*" else "/".join(str(AnyHttpUrl(address)).split("/")[:3])


def _web_address(url: SecretStr) -> SecretStr:
    return SecretStr(str(AnyHttpUrl(url.get_secret_value())))


def _fit_for_header(key: SecretStr) -> SecretStr:
    if not ((text := key.get_secret_value().strip()) and text.isascii() and text.isprintable()):
        raise ValueError("it must be one line of ASCII")
    return SecretStr(text)


def _at_home(path: str) -> str:
    """No shell expands the ~ in a unit file or an .env file."""
    return os.path.expanduser(path)  # noqa: PTH111 (it leaves a URL's slashes alone)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


Keys = Annotated[list[SecretStr], NoDecode, BeforeValidator(_split)]
Origin = Annotated[str, AfterValidator(_origin)]
Bytes = Annotated[ByteSize, Field(gt=0)]
AtHome = BeforeValidator(_at_home)
GIB = 1 << 30


class Settings(BaseSettings):
    """docs/settings.md describes each one."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    data_dir: Annotated[Path, AtHome] = Field(default_factory=lambda: user_data_path("reeltag"))
    api_key: Keys = []
    admin_key: Keys = []
    database_url: Annotated[SecretStr, _scheme("postgresql", "postgres", "sqlite")] | None = None
    redis_url: Annotated[SecretStr, _scheme("redis", "rediss")] | None = None
    storage_url: Annotated[str, AtHome, _scheme("s3", "file", "")] | None = None

    encoder: Literal["siglip", "visual-words"] = "siglip"
    model: str = DEFAULT_MODEL
    text_model: str = DEFAULT_TEXT_MODEL
    language: Language = "en"
    vocabulary: Annotated[FilePath, AtHome] | None = None
    starter_vocabulary: bool = True
    speech: bool = True
    speech_model: str = DEFAULT_SPEECH_MODEL
    speech_seconds: PositiveInt = 240
    screen_text: bool = True
    descriptor: bool = False
    lanes: PositiveInt = Field(default_factory=lambda: min(_cores(), 8))

    llm_url: Annotated[SecretStr, _scheme("http", "https"), AfterValidator(_web_address)] | None = None
    llm_model: str = ""
    llm_key: Annotated[SecretStr, AfterValidator(_fit_for_header)] | None = None
    llm_timeout_seconds: float = Field(45, gt=0, le=600)
    llm_user_calls: PositiveInt = 60
    llm_site_calls: PositiveInt = 2_000

    platform: Platform | None = None
    cors_origins: Annotated[list[Origin], NoDecode, BeforeValidator(_split)] = []
    wait_seconds: float = Field(30, ge=0)
    max_upload_bytes: Bytes = ByteSize(256 * GIB)
    max_waiting_bytes: Bytes = ByteSize(512 * GIB)
    max_waiting_forms: PositiveInt = 200
    max_waiting_media: PositiveInt = 2_000
    max_requests: PositiveInt = 1_000
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    token_seconds: PositiveInt = 3600
    retrain: Literal["auto", "off"] | PositiveFloat = "auto"

    @classmethod
    def from_environment(cls) -> "Settings":
        cls._refuse_misspellings()
        try:
            return cls()
        except ValidationError as error:
            faults = [fault | {"loc": [f"{_PREFIX}{fault['loc'][0]}".upper()]} for fault in error.errors()]
            raise InvalidInput(explain(faults)) from None

    @classmethod
    def _refuse_misspellings(cls) -> None:
        """A default would silently stand in. Other names pass, since Compose and Kubernetes add their own."""
        known = {name.upper() for name in cls.model_fields}
        given = {name.removeprefix(_PREFIX).upper() for name in os.environ if name.startswith(_PREFIX)}
        for name in given - known:
            if meant := get_close_matches(name, known - given, n=1, cutoff=0.85):
                raise InvalidInput(f"{_PREFIX}{name} is no setting. Rename it to {_PREFIX}{meant[0]}.")
