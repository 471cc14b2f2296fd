"""What a language model adds, from end to end: P@5 without it, of its answer alone, and of both.

    python -m benchmarks.language_model TEST.jsonl.gz --replies REPLIES.json [--site DATA_DIR]
    python -m benchmarks.language_model TEST.jsonl.gz --gguf MODEL.gguf --uploads 20 --show

A stand-in replays the replies, which are tags by video id. A model file is served by llama.cpp's
`llama-server`, which must be on the path. The site is a copy of DATA_DIR, or else an empty one.
"""

import argparse
import gzip
import json
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

import httpx

from app.extractors.language_model.answer import tags_of
from app.language.tags import distinct
from tests.calls import names, suggest
from tests.chat_service import ChatService, naming
from tests.servers import Server, eventually, free_port


def llama_server(model, stack):
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--ctx-size", "4096"]
    process = stack.enter_context(
        subprocess.Popen(["llama-server", "--model", model, "--log-disable", *options])
    )
    stack.callback(process.terminate)

    def is_ready():
        assert process.poll() is None, "llama-server ended"
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        return False

    eventually(is_ready, pause=0.5)
    return f"http://127.0.0.1:{port}/v1"


def lists_for(client, video):
    """The first reply, and the one after the model has answered or failed."""
    text = {name: video.get(name) or "" for name in ("title", "description")}
    first = last = suggest(client, video["user_id"], **text)
    while last["pending"]:
        last = client.get(f"/suggestions/{first['id']}", params={"wait": 60}).raise_for_status().json()
    return first, last


def stored_answer(client, video):
    [suggestion] = client.get(f"/users/{video['user_id']}/export").json()["suggestions"][-1:]
    return tags_of(suggestion["extractions"].get("language-model", {}).get("result") or [], [])


def precision(tags, video):
    return len(distinct(video["tags"]).keys() & list(distinct(tags))[:5]) / 5


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("test", type=Path)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--replies", type=Path)
    source.add_argument("--gguf")
    parser.add_argument("--site", type=Path)
    parser.add_argument("--uploads", type=int)
    parser.add_argument("--show", action="store_true", help="print each upload's lists")
    args = parser.parse_args()
    replies = args.replies and json.loads(args.replies.read_bytes())
    with gzip.open(args.test) as lines:
        videos = [video for video in map(json.loads, lines) if not replies or video["id"] in replies]

    rows, degraded = [], Counter()
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        if args.site:
            shutil.copytree(args.site, folder, dirs_exist_ok=True)
        stand_in = replies and stack.enter_context(ChatService(None))
        url = stand_in.url if replies else llama_server(args.gguf, stack)
        server = stack.enter_context(
            Server(folder, llm_url=url, llm_timeout_seconds=600, encoder="visual-words")
        )
        for video in videos[: args.uploads]:
            if replies:
                stand_in.reply = naming(*replies[video["id"]])
            first, last = lists_for(server.client, video)
            answer = replies[video["id"]] if replies else stored_answer(server.client, video)
            lists = {"without": names(first), "alone": answer, "both": names(last)}
            rows.append({name: precision(tags, video) for name, tags in lists.items()})
            degraded.update(last["degraded"])
            if args.show:
                print(json.dumps(lists, ensure_ascii=False), flush=True)

    print(f"{len(rows)} uploads; degraded: {dict(degraded)}")
    for name in rows[0]:
        gains = [row["both"] - row[name] for row in rows]
        gain = f"both gain {mean(gains):+.3f}, standard error {stdev(gains) / len(gains) ** 0.5:.3f}"
        print(f"{name:8} P@5 {mean(row[name] for row in rows):.3f}  {gain if name != 'both' else ''}")


if __name__ == "__main__":
    main()
