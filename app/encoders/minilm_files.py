"""Where the text encoder comes from, and its sizes. This is quick to import."""

from app.encoders.model_cache import Recipe

DEFAULT_TEXT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384
LAYERS = 12
SHARED_LAYERS = 3
"""The lowest layers. The tagger has layers of its own on top of them."""
MOST_TOKENS = 128
"""The length of the texts that the model was trained on."""
TOKENIZER = "sentencepiece.bpe.model"
RECIPE = Recipe(
    name="minilm-1",
    files=(TOKENIZER, "model.safetensors"),
    revisions={DEFAULT_TEXT_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"},
    converter="app.encoders.minilm_convert",
    remedy=f"Put {TOKENIZER} and model.safetensors from {DEFAULT_TEXT_MODEL} in a folder, and set "
    "REELTAG_TEXT_MODEL to that folder.",
)
