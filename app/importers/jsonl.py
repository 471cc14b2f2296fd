"""reeltag's own format: one JSON object a line."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from app.importers import rows
from app.importers.options import Options
from app.importers.rows import BadRow, Row


def read(path: Path, options: Options) -> Iterator[Row]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding=options.encoding) as lines:
        for number, line in enumerate(lines, 1):
            where = f"{path}, line {number}"
            if not line.strip():
                continue
            try:
                fields = json.loads(line)
            except ValueError as error:
                yield BadRow(where, f"not JSON: {error}")
                continue
            if "id" not in fields and "channel_id" in fields:
                yield rows.subscription(where, fields, options)
            else:
                yield from rows.video(where, fields, options, path.parent)
