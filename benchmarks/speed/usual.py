"""The usual way: OpenCV seeks, then transformers on PyTorch. Encodes each file that a line of input names.

Run by an interpreter that has those libraries, which reeltag does not need.
"""

import sys

import cv2
import torch
from transformers import AutoImageProcessor, SiglipVisionModel, logging

logging.set_verbosity_error()
name, count = sys.argv[1], int(sys.argv[2])
processor, model = AutoImageProcessor.from_pretrained(name), SiglipVisionModel.from_pretrained(name).eval()
for line in sys.stdin:
    capture, frames = cv2.VideoCapture(line.rstrip("\n")), []
    for step in range(count):
        capture.set(
            cv2.CAP_PROP_POS_FRAMES, int(capture.get(cv2.CAP_PROP_FRAME_COUNT) * (step + 0.5) / count)
        )
        frames.append(cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB))
    with torch.inference_mode():
        print(len(model(**processor(images=frames, return_tensors="pt")).pooler_output), flush=True)
