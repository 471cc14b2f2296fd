"""LightGBM, without the scikit-learn wrappers that it loads if it can: they add a second to a training."""

import sys

if _hidden := "sklearn" not in sys.modules:
    sys.modules["sklearn"] = None  # type: ignore[assignment]
try:
    from lightgbm import Dataset, train
finally:
    if _hidden:
        del sys.modules["sklearn"]

__all__ = ["Dataset", "train"]
