"""The site's videos and subscriptions in the import format."""

from collections.abc import Iterator

from app.records import Subscription
from app.service.site import Site
from app.storage import users, videos


def json_lines(site: Site) -> Iterator[str]:
    """From one consistent snapshot."""
    with site.database.read() as connection:
        for video in videos.page(connection, None, "", None):
            yield video.record().model_dump_json(exclude_none=True) + "\n"
        for user_id, channels in users.subscriptions_of(connection).items():
            for channel_id in channels:
                yield Subscription(user_id=user_id, channel_id=channel_id).model_dump_json() + "\n"
