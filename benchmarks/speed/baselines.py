"""What someone would write by hand: eight frames into SigLIP 2 in float32, and nothing else."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download

from app.encoders.convert import Checkpoint
from app.encoders.session import Session
from app.encoders.siglip import DEFAULT_MODEL

FRAMES, SIDE = 8, 224


@contextmanager
def usual(python: Path) -> Iterator[Callable[[Path], None]]:
    """A warm process that runs `usual.py`."""
    command = [python, "-P", Path(__file__).with_name("usual.py"), DEFAULT_MODEL, str(FRAMES)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def encode(video: Path) -> None:
            print(video, file=process.stdin, flush=True)
            assert int(process.stdout.readline()) == FRAMES

        yield encode


class Tuned:
    """PyAV keyframe seeks, then ONNX Runtime."""

    def __init__(self, work: Path, threads: int) -> None:
        graph = work / "float32.onnx"
        if not graph.exists():
            weights = Path(hf_hub_download(DEFAULT_MODEL, "model.safetensors"))
            Checkpoint(weights.parent).write_graph("vision", graph, fast=False)
        self.encode = Session(graph, threads)

    def frames(self, video: Path) -> list[np.ndarray]:
        found = []
        with av.open(str(video)) as container:
            stream = container.streams.video[0]
            stream.codec_context.skip_frame = "NONKEY"
            for step in range(FRAMES):
                container.seek(int(container.duration * (step + 0.5) / FRAMES))
                found.append(
                    next(container.decode(stream)).to_ndarray(width=SIDE, height=SIDE, format="rgb24")
                )
        return found

    def __call__(self, video: Path) -> list[np.ndarray]:
        return list(map(self.encode, self.frames(video)))

    def with_ffmpeg(self, video: Path, duration: float, seeks: bool) -> list[np.ndarray]:
        """One ffmpeg command takes the frames: by seeking to each, or in one pass over the file."""
        if seeks:
            starts = (str(duration * step / FRAMES) for step in range(FRAMES))
            inputs = [
                word for start in starts for word in ("-noaccurate_seek", "-ss", start, "-i", str(video))
            ]
            graph = "".join(
                f"[{n}:v]trim=end_frame=1,scale={SIDE}:{SIDE},setsar=1[v{n}];" for n in range(FRAMES)
            )
            graph += "".join(f"[v{n}]" for n in range(FRAMES)) + f"concat={FRAMES}"
        else:
            inputs, graph = ["-i", str(video)], f"fps={FRAMES / duration},scale={SIDE}:{SIDE}"
        output = ["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        command = ["ffmpeg", "-v", "quiet", *inputs, "-filter_complex", graph, *output]
        pixels = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)
        frames = pixels.reshape(-1, SIDE, SIDE, 3)
        assert len(frames) >= FRAMES - 1, f"ffmpeg took {len(frames)} frames of {video}"
        return list(map(self.encode, frames))
