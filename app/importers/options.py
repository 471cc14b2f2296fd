"""What a source may leave open. Most fields are command-line options of the same name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class Options:
    user: str | None = None
    """The account of rows that name none."""
    date_order: DateOrder | None = None
    """How to read a date such as 01/02/2024."""
    tag_separator: str | None = None
    """What stands between the tags in one cell."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field to column heading, from `--column FIELD=HEADING`. An empty heading leaves the field out."""
    sheet: str | None = None
    """The sheet to read in a workbook that has several tables."""
    encoding: str = "utf-8-sig"
    """Of text files. The default reads UTF-8 with or without a byte-order mark."""
    token: str | None = field(default=None, repr=False)
    """A PeerTube access token, for videos that are not public."""
    downloads: Path | None = None
    """Where fetched thumbnails and replies are kept. `None` fetches no thumbnails."""
    notify: Callable[[str], None] = lambda message: None
    """Is told of what is passed over though nothing is wrong with it, such as a table of playlists."""
