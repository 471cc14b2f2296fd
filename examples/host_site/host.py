"""The least that a video site does to use reeltag: mint tokens, embed the widget, confirm on publish.

In a clone, run each in a terminal of its own, and open http://127.0.0.1:8001:

REELTAG_CORS_ORIGINS=http://127.0.0.1:8001 make run
REELTAG_API_KEY=$(cat ~/.local/share/reeltag/api.key) .venv/bin/python examples/host_site/host.py
"""

import argparse
import html
import logging
import os
import shutil
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Annotated
from uuid import uuid4

import uvicorn
from fastapi import Depends, FastAPI, Form, HTTPException, UploadFile
from fastapi.responses import HTMLResponse
from reeltag_client import Client, ReeltagError, VideoFields

PAGE = Template(Path(__file__).with_name("upload.html").read_text())


def signed_in_user() -> str:
    """A real site reads its session here. It never takes the user from the request's own fields."""
    return "example-user"


User = Annotated[str, Depends(signed_in_user)]


def create_site(reeltag_url: str, api_key: str, folder: Path) -> FastAPI:
    site = FastAPI(openapi_url=None)
    reeltag = Client(reeltag_url, api_key, retries=1, timeout=5)  # an uploader waits for these calls

    @site.get("/")
    def upload_form(user: User) -> HTMLResponse:
        return HTMLResponse(PAGE.substitute(reeltag=html.escape(reeltag_url), user=html.escape(user)))

    @site.post("/reeltag-token")
    def mint_token(user: User) -> dict[str, str]:
        try:
            return {"token": reeltag.token(user)}
        except ReeltagError as error:
            raise HTTPException(503, "reeltag gave no token.") from error

    @site.post("/videos")
    def publish(
        user: User,
        video: UploadFile,
        title: Annotated[str, Form()] = "",
        tags: Annotated[str, Form()] = "",
        public: Annotated[bool, Form()] = False,
        suggestion_id: Annotated[str | None, Form()] = None,
    ) -> dict[str, object]:
        video_id = uuid4().hex
        with (folder / video_id).open("wb") as file:
            shutil.copyfileobj(video.file, file)
        record: VideoFields = {
            "user_id": user,
            "title": title,
            "tags": [tag.strip() for tag in tags.split(",") if tag.strip()],
            "visibility": "public" if public else "private",
            "suggestion_id": suggestion_id,
        }
        try:
            reeltag.put_video(video_id, **record)
        except ReeltagError as error:
            # Publishing does not depend on reeltag. The call is idempotent, so a job queue can repeat it.
            logging.warning("reeltag was not told of video %s: %s", video_id, error)
        return {"id": video_id, **record}

    return site


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reeltag", default="http://127.0.0.1:8000")
    parser.add_argument("--port", type=int, default=8001)
    options = parser.parse_args()
    key = os.environ.get("REELTAG_API_KEY") or parser.error("set REELTAG_API_KEY to reeltag's API key")
    with TemporaryDirectory() as videos:  # a real site keeps them
        uvicorn.run(create_site(options.reeltag, key, Path(videos)), port=options.port)
