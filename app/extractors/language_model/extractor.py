"""The slow extractor that asks the language model."""

from hashlib import blake2b

from app.extractors.base import Extractor, Resources
from app.extractors.inputs import Inputs
from app.extractors.language_model.answer import Answer, answer_of
from app.extractors.language_model.prompt import INSTRUCTION, facts
from app.extractors.results import Results
from app.language.cleaning import clean_title
from app.records import Form
from app.runtime.settings import Settings


class LanguageModel(Extractor[Answer]):
    name = "language-model"
    result = Answer
    slow = reads_form = True

    def __init__(self, resources: Resources) -> None:
        from app.extractors.language_model.chat import Chat

        super().__init__(resources)
        self.model = resources.settings.llm_model or "unnamed"
        self._chat = Chat(resources.settings)

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return settings.llm_url is not None

    @classmethod
    def wants(cls, form: Form, results: Results) -> bool:
        """One letter is the start of a title, and a file's name may be a camera's."""
        texts = form.title, form.description, form.captions, clean_title(form.filename)
        return any(len(text.strip()) > 1 for text in texts) or any(one.data for one in results)

    def extract(self, inputs: Inputs) -> Answer | None:
        if not (prompt := facts(inputs)):
            return None

        def call() -> bytes:
            own_text = f"{inputs.form.title}\n{inputs.form.description}"
            return self.dumps(answer_of(self._chat.tags(prompt), inputs.recent_tags, own_text))

        digest = blake2b("\n".join([self.model, INSTRUCTION, prompt]).encode(), digest_size=16).hexdigest()
        return self.loads(inputs.limited(digest, call)) or None
