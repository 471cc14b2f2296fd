"""What someone would write by hand: eight frames into SigLIP 2 in float32, and nothing else."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download

from app.encoders.convert import Checkpoint
from app.encoders.session import onnxruntime  # loaded without its telemetry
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
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(graph, options)

    def encode(self, frame: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"pixels": frame})[0][0]

    def frames(self, video: Path) -> list[np.ndarray]:
        found = []
        with av.open(str(video)) as container:
            stream = container.streams.video[0]
            for step in range(FRAMES):
                container.seek(int(container.duration * (step + 0.5) / FRAMES))
                # Draining hands the keyframe over at once, and decodes nothing after it.
                frames = stream.decode(next(container.demux(stream))) or stream.decode(None)
                found.append(frames[0].to_ndarray(width=SIDE, height=SIDE, format="rgb24"))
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
