"""Which of the reference upload's ten scenes a list of tags speaks of. The words are model-labelled."""

from collections.abc import Iterable

SCENES = {
    "chopping wood": "wood firewood axe chopping lumberjack log logs splitting",
    "line dancing": "dance dancing dancers country",
    "aerobics": "aerobics workout fitness exercise gym zumba cardio",
    "dunking": "basketball dunk dunking hoop",
    "eating a hot dog": "eating food hotdog sausage mukbang snack sandwich meal",
    "juggling fire": "fire juggling flame flames torch poi",
    "trombone": "trombone brass trumpet instrument musician horn",
    "pushing a cart": "cart trolley shopping stroller wheelbarrow wagon pushing",
    "shuffling cards": "card cards shuffle shuffling poker cardistry",
    "trimming trees": "tree trees pruning trimming arborist gardening garden hedge chainsaw",
}


def covered(tags: Iterable[str]) -> int:
    said = set(" ".join(tags).lower().replace("hot dog", "hotdog").split())
    return sum(not said.isdisjoint(words.split()) for words in SCENES.values())
