"""Which Whisper checkpoint is used, and how it is fetched."""

from app.encoders.model_cache import Recipe

DEFAULT_SPEECH_MODEL = "openai/whisper-base"
_CHECKPOINT = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
RECIPE = Recipe(
    "whisper-1",
    _CHECKPOINT,
    {
        "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        DEFAULT_SPEECH_MODEL: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    },
    "app.encoders.whisper_convert",
    f"Put {', '.join(_CHECKPOINT)} from {DEFAULT_SPEECH_MODEL} in a folder and set REELTAG_SPEECH_MODEL "
    "to that folder, or set REELTAG_SPEECH=false.",
)
