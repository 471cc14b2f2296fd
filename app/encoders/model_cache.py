"""Fetches a SigLIP 2 checkpoint and converts it, once for each user of the machine."""

import hashlib
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from app.encoders.base import Space
from app.errors import Unavailable

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
FORMAT = 2  # raise this whenever the converted files change
CHECKPOINT_FILES = ("config.json", "tokenizer.model", "model.safetensors")
REMEDY = (
    f"Put {', '.join(CHECKPOINT_FILES)} from {DEFAULT_MODEL} in a folder and set REELTAG_MODEL to that "
    "folder, or set REELTAG_ENCODER=visual-words, which needs no download."
)


@dataclass(frozen=True)
class Converted:
    folder: Path
    space: Space
    side: int
    """The width and height at which the picture tower sees."""
    text_length: int
    """The number of tokens that the text tower reads."""


def prepare(source: str = DEFAULT_MODEL, progress: bool = False) -> Converted:
    """Makes `source`, a hub id or a folder, ready to load. After the first time this reads one small file."""
    local = Path(source).expanduser()
    key = _describe(local) if local.is_dir() else source
    cache = user_cache_path("reeltag", ensure_exists=True)
    folder = cache / f"siglip-{FORMAT}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    if not folder.is_dir():
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _convert(local if local.is_dir() else _download(source, progress), folder, progress)
    facts = json.loads((folder / "model.json").read_text())
    return Converted(folder, Space(facts["name"], facts["dimensions"]), facts["side"], facts["text_length"])


def _describe(checkpoint: Path) -> str:
    """Text that changes when the checkpoint does, without reading a gigabyte."""
    if missing := [name for name in CHECKPOINT_FILES if not (checkpoint / name).is_file()]:
        raise Unavailable(f"The model folder {checkpoint} lacks {', '.join(missing)}. {REMEDY}")
    stats = [(checkpoint / name).stat() for name in CHECKPOINT_FILES]
    return repr((checkpoint.resolve(), [(stat.st_size, stat.st_mtime_ns) for stat in stats]))


def _download(source: str, progress: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars()
    try:
        for name in CHECKPOINT_FILES:
            cached = try_to_load_from_cache(source, name)
            if progress and not isinstance(cached, str):  # the hub draws its bars only on a terminal
                print(f"Downloading {name} of {source}; this happens once.", file=sys.stderr)
            path = cached if isinstance(cached, str) else hf_hub_download(source, name)
    except Exception as error:  # the hub, its HTTP client and the disk each have their own
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"The model {source} is not a folder and could not be downloaded ({cause}). {REMEDY}"
        ) from error
    return Path(path).parent


def _convert(checkpoint: Path, folder: Path, progress: bool) -> None:
    """Runs in a subprocess, which returns its gigabytes to the system when it ends."""
    if progress:
        print("Converting the model for this machine; this happens once.", file=sys.stderr)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    command = [sys.executable, "-P", "-m", "app.encoders.convert", str(checkpoint), str(partial)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        shutil.rmtree(partial)
        cause = result.stderr.strip().rpartition("\n")[2] or "it was killed, probably for lack of memory"
        raise Unavailable(f"The model in {checkpoint} could not be converted ({cause}). {REMEDY}")
    partial.rename(folder)
