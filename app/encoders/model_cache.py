"""Fetches a model and converts it, once for each user of the machine, and checks it whenever it is loaded."""

import hashlib
import json
import logging
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from app.errors import Unavailable
from app.runtime.checksums import checksum, checksums

log = logging.getLogger(__name__)
_CHECKSUMS = "checksums.json"


@dataclass(frozen=True)
class Recipe:
    """How one family of models is fetched and converted."""

    name: str
    """With a number, as in `siglip-3`, that is raised whenever the converted files change."""
    files: tuple[str, ...]
    """Of the checkpoint."""
    revisions: Mapping[str, str]
    """The commit of each hub id that reeltag was tested with. Any other id gives its main branch."""
    converter: str
    """A module that is run as `python -m MODULE CHECKPOINT TARGET`, and writes files into TARGET."""
    remedy: str
    """What an operator can do when the model cannot be had."""


def converted(
    recipe: Recipe, source: str, reads: Collection[str] | None = None, progress: bool = False
) -> Path:
    """The folder with the converted form of `source`, which is a hub id or a folder.

    The files that the caller `reads`, by default all, are checked. If one is damaged, all are made again.
    """
    local = Path(source).expanduser()
    key = _describe(recipe, local) if local.is_dir() else f"{source}@{recipe.revisions.get(source)}"
    cache = user_cache_path("reeltag", ensure_exists=True)
    folder = cache / f"{recipe.name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    if not _is_intact(folder, reads):
        with FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder, reads):
                if folder.exists():
                    log.warning("The model in %s is damaged, so it is converted again", folder)
                _convert(recipe, checkpoint_of(recipe, source, progress), folder, progress)
    return folder


def checkpoint_of(recipe: Recipe, source: str, progress: bool = False) -> Path:
    """The folder with the model as it was published."""
    local = Path(source).expanduser()
    return local if local.is_dir() else _download(recipe, source, progress)


def _is_intact(folder: Path, names: Collection[str] | None) -> bool:
    try:
        noted = dict(json.loads((folder / _CHECKSUMS).read_text()))
        return all(checksum(folder / name) == noted[name] for name in noted if not names or name in names)
    except (OSError, ValueError, TypeError):
        return False


def _describe(recipe: Recipe, checkpoint: Path) -> str:
    """Text that changes when the checkpoint does, without reading a gigabyte."""
    if missing := [name for name in recipe.files if not (checkpoint / name).is_file()]:
        raise Unavailable(f"The model folder {checkpoint} lacks {', '.join(missing)}. {recipe.remedy}")
    stats = [(checkpoint / name).stat() for name in recipe.files]
    return repr((checkpoint.resolve(), [(stat.st_size, stat.st_mtime_ns) for stat in stats]))


def _download(recipe: Recipe, source: str, progress: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars()
    revision = recipe.revisions.get(source)
    try:
        for name in recipe.files:
            path = try_to_load_from_cache(source, name, revision=revision)
            if not isinstance(path, str) or _is_damaged_download(Path(path)):
                if progress:  # the hub draws its bars only on a terminal
                    print(f"Downloading {name} of {source}; this happens once.", file=sys.stderr)
                path = hf_hub_download(source, name, revision=revision, force_download=isinstance(path, str))
    except Exception as error:  # the hub, its HTTP client and the disk each have their own
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"The model {source} is not a folder and could not be downloaded ({cause}). {recipe.remedy}"
        ) from error
    return Path(str(path).removesuffix(name))


def _is_damaged_download(path: Path) -> bool:
    """The hub's cache keeps a large file under its SHA-256."""
    if not re.fullmatch("[0-9a-f]{64}", stated := path.resolve().name):
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() != stated


def _convert(recipe: Recipe, checkpoint: Path, folder: Path, progress: bool) -> None:
    """Runs in a subprocess, which returns its gigabytes to the system when it ends."""
    if progress:
        print("Converting the model for this machine; this happens once.", file=sys.stderr)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    command = [sys.executable, "-P", "-m", recipe.converter, str(checkpoint), str(partial)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        shutil.rmtree(partial)
        cause = result.stderr.strip().rpartition("\n")[2] or "it was killed, probably for lack of memory"
        raise Unavailable(f"The model in {checkpoint} could not be converted ({cause}). {recipe.remedy}")
    (partial / _CHECKSUMS).write_text(json.dumps(checksums(partial)))
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)
