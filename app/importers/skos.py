"""A vocabulary in SKOS, as Turtle, N-Triples or RDF/XML."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rdflib import OWL, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.namespace import RDF
from rdflib.term import Node

from app.errors import InvalidInput
from app.language.codes import language_code
from app.records import validated
from app.vocabulary.term_records import TermRecord

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_NO_CONCEPTS = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
_MOST_NAMES = 200


def _labels(graph: Graph, kind: str) -> Iterator[tuple[Node, str, str]]:
    """Each concept with a label of this kind and its language, in a fixed order."""
    found = list(graph.subject_objects(SKOS[kind]))
    for concept, label in graph.subject_objects(_XL[kind]):
        found += [(concept, text) for text in graph.objects(label, _XL.literalForm)]
    for concept, text in sorted(found, key=lambda pair: (str(pair[0]), str(pair[1]))):
        if isinstance(text, Literal):
            with suppress(InvalidInput):  # a private language, such as x-notation
                yield concept, " ".join(text.split()), language_code(text.language) if text.language else ""


def read(content: str | bytes, syntax: str, name: str, language: str) -> list[TermRecord]:
    """A concept is offered under its preferred label in `language`, or else in the file's commonest one."""
    try:
        graph = Graph().parse(data=content, format=syntax, publicID="urn:vocabulary:")
    except Exception as error:  # each parser raises its own
        cause = " ".join(str(error).split())[:200]
        raise InvalidInput(f"{name}: it is no valid SKOS ({cause}). Export it again.") from error
    left_out = {node for kind in _NO_CONCEPTS for node in graph.subjects(RDF.type, kind)}
    left_out |= {node for node, flag in graph.subject_objects(OWL.deprecated) if str(flag) in ("true", "1")}
    names: dict[Node, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for concept, text, its_language in _labels(graph, "prefLabel"):
        if concept not in left_out:
            names[concept][its_language].append(text)
    usual = Counter(one for labels in names.values() for one in labels)
    tags = {
        concept: labels[max(labels, key=lambda one: (one == language, usual[one], one))][0]
        for concept, labels in names.items()
    }
    for kind in ("altLabel", "hiddenLabel"):
        for concept, text, its_language in _labels(graph, kind):
            if concept in tags:
                names[concept][its_language].append(text)
    records = []
    for concept, tag in tags.items():
        above = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
        labels = {one: texts[:_MOST_NAMES] for one, texts in names[concept].items()}
        fields = {
            "tag": tag,
            "uri": str(concept) if isinstance(concept, URIRef) else "",
            "synonyms": [text for text in labels.pop("", []) if text != tag],
            "labels": labels,
            "broader": sorted(tags[node] for node in above if node in tags)[:_MOST_NAMES],
        }
        try:
            records.append(validated(TermRecord, fields))
        except InvalidInput as error:
            raise InvalidInput(f"{name}, concept {concept}: {error}.") from None
    return records
