"""What a process that ranks holds in memory."""

import pickle
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

from sqlalchemy import Connection

from app.corpus.corpus import Corpus
from app.fusion.model import Model
from app.fusion.policy import Policy
from app.service.follower import Follower
from app.storage import models, tag_lists, users, videos
from app.storage.changes import Change, Changed
from app.storage.database import batches
from app.tags import distinct

_SNAPSHOT = "corpus-1.zip"  # the number is the format's; zip adds a checksum
_APP = Path(__file__).parent.parent
_PICKLED_CODE = [*sorted(_APP.glob("corpus/*.py")), _APP / "tags.py", _APP / "text.py"]
"""What decides the content of a pickled corpus, which other code would load and then misread."""


@dataclass(frozen=True)
class Knowledge:
    corpus: Corpus
    model: Model
    policy: Policy
    """The operator's rules, to which a request adds the uploader's."""


def load_corpus(connection: Connection) -> Corpus:
    corpus = Corpus(videos.in_time_order(connection))
    corpus.subscriptions = users.subscriptions_of(connection)
    return corpus


class Mirror(Follower[Knowledge]):
    name = "corpus"
    imports = True
    layout = crc32(b"".join(map(Path.read_bytes, _PICKLED_CODE)))
    kinds = frozenset(
        [
            Change.VIDEOS,
            Change.IMPORT_ENDED,
            Change.SUBSCRIPTIONS,
            Change.FORGOTTEN,
            Change.MODEL,
            Change.TAG_LISTS,
        ]
    )

    def load(self, connection: Connection, snapshot: Path | None) -> Knowledge:
        corpus = _restored(snapshot / _SNAPSHOT) if snapshot else load_corpus(connection)
        return Knowledge(corpus, models.active(connection), self._policy(connection))

    def save(self, state: Knowledge, snapshot: Path) -> None:
        with (
            zipfile.ZipFile(snapshot / _SNAPSHOT, "w") as archive,
            archive.open("corpus", "w", force_zip64=True) as file,
        ):
            pickle.dump(state.corpus, file, protocol=5)

    def apply(self, connection: Connection, state: Knowledge, changed: Changed) -> Knowledge:
        corpus = state.corpus
        for batch in batches(changed.get(Change.VIDEOS, set()) | changed.get(Change.IMPORTED, set()), 10_000):
            stored = list(videos.in_time_order(connection, batch))
            corpus.remove(batch)
            corpus.put(stored)
        for batch in batches(changed.get(Change.SUBSCRIPTIONS, ())):
            corpus.subscriptions |= dict.fromkeys(batch, ()) | users.subscriptions_of(connection, batch)
        if Change.MODEL in changed or not changed.get(Change.FORGOTTEN, set()).isdisjoint(
            state.model.uploaders
        ):
            state = replace(state, model=models.active(connection))
        if Change.TAG_LISTS in changed:
            state = replace(state, policy=self._policy(connection))
        return state

    def _policy(self, connection: Connection) -> Policy:
        return Policy(
            blocked=frozenset(distinct(tag_lists.get(connection, "blocklist"))),
            closed_vocabulary=distinct(tag_lists.get(connection, "closed-vocabulary")),
            platform=self.site.settings.platform,
        )


def _restored(path: Path) -> Corpus:
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():
                raise ValueError("its checksum is wrong")
            with archive.open("corpus") as file:
                corpus: Corpus = pickle.load(file)
                return corpus
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(error) from error
