"""Small extractors of each kind. They obey words in the form's title."""

from typing import ClassVar

from app.errors import Unavailable
from app.extractors.base import Extractor


class Sample(Extractor):
    result, model, slow = list[str], "sample-1", True
    calls: ClassVar[list] = []
    meanwhile = staticmethod(lambda: None)

    @classmethod
    def wants(cls, form, results):
        return f"no {cls.name}" not in form.title

    def extract(self, inputs):
        self.calls.append((self.name, inputs))
        Sample.meanwhile()
        if f"break {self.name}" in inputs.form.title:
            raise Unavailable("The model is missing.")
        return self.read(inputs)


class Quick(Sample):
    name, slow = "quick", False

    def read(self, inputs):
        return inputs.map_keyframes(lambda keyframe: "a keyframe")


class Heard(Sample):
    name = "heard"

    def read(self, inputs):
        return [f"{len(list(inputs.decode('app.media.keyframe_selection:keyframes', inputs.paths)))} decoded"]


class Written(Sample):
    name = "written"

    def read(self, inputs):
        return ["after", *(inputs.results.get(Heard) or [])]


class Asked(Sample):
    name, reads_form = "asked", True

    def read(self, inputs):
        return [inputs.form.title, *(inputs.results.get(Heard) or [])]
