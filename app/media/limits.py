"""The stated limits on media. Each sits above what people really upload."""

MAX_KEYFRAMES = 8
MAX_PICTURES = 32
"""Files in one call."""
MAX_PIXELS = 2**27
"""In one frame: four times 8K, and more than a 108-megapixel photo."""
MAX_MEMORY_BYTES = 6 * 2**30
"""For the decoding subprocess. A damaged header can ask for any amount."""
SEARCH_SECONDS = 10.0
"""After this long, a slow file gives the keyframes found so far."""
HANG_SECONDS = 30.0
"""A subprocess that is silent for this long is killed."""
