"""The service's log: one JSON object a line, on standard error."""

import json
import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
"""Of the request that is being answered, or that made the job that is being run."""

# Nothing of reeltag's logs a credential. This is for what libraries put in their messages.
_CREDENTIAL = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=Bearer )[\w.~+/=-]+|(?<=password=)[^\s&]+")


class JsonLines(logging.Formatter):
    """Facts that are passed as `extra={"facts": {…}}` become fields."""

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _CREDENTIAL.sub("***", record.getMessage()),
            "request_id": request_id.get(),
            **getattr(record, "facts", {}),
            "error": record.exc_info and _CREDENTIAL.sub("***", self.formatException(record.exc_info)),
        }
        return json.dumps({name: value for name, value in fields.items() if value is not None})


def configure_logging(level: str) -> None:
    """`level` is for reeltag's own lines. Libraries stay at warnings, since their details hold secrets."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    for package in ("app", "workers"):
        logging.getLogger(package).setLevel(level.upper())
