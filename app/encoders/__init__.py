"""Pictures and text into vectors."""

import os

# ONNX Runtime reports to its maker, with a device id, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
