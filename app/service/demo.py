"""Publishing from the demo page, which has no back end to do it."""

from uuid import NAMESPACE_URL, uuid5

from app.records import Description, Id, Record, Tags, Title, VideoRecord
from app.service import videos
from app.storage.site import Site

DEMO_USER = "reeltag-demo"


class Draft(Record):
    title: Title = ""
    description: Description = ""
    tags: Tags
    suggestion_id: Id | None = None


def publish(site: Site, user_id: str, draft_id: str, draft: Draft) -> str:
    """Always privately, and under an id that is returned: a caller who chose it could replace any video."""
    video_id = "demo-" + uuid5(NAMESPACE_URL, repr((user_id, draft_id))).hex
    fields = draft.model_dump(exclude={"suggestion_id"})
    record = VideoRecord(id=video_id, user_id=user_id, visibility="private", **fields)
    videos.publish(site, record, draft.suggestion_id)
    return video_id
