"""Mined pairs, and the categories found on a set of videos with their top five unseen videos.

    python -m benchmarks.categories pairs LOG... --text FILE...
    python -m benchmarks.categories top CACHE SOURCE [--wordnet FOLDER] [--text FILE...] [--descriptor]

A source is a log in the import format with media, or a folder with a captions.json.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path
from statistics import mean

from app.categories import sources
from app.categories.discovery import best_videos, discover
from app.categories.mining import mine
from app.categories.pairs import Repository, forms_of
from app.classifiers.fitting import TrainingSet
from app.classifiers.labels import FUNCTION_WORDS
from app.classifiers.modalities import Example, Modality
from app.classifiers.prediction import ClassifierSet
from app.corpus.video import Video
from app.importers.source import Options, read
from app.language.tags import fold
from app.language.text import ngrams, words
from app.records import VideoRecord
from app.vocabulary.wordlist import STARTER_LISTS
from benchmarks.media_sets import Labelled, examples, labelled

FOLDS = 5
TOP = 5


def records(logs: list[Path]) -> list[VideoRecord]:
    return [row for log in logs for row in read(str(log), Options()) if isinstance(row, VideoRecord)]


def description_lines(videos: list[VideoRecord]) -> list[str]:
    return sorted({line for video in videos for line in (video.description or "").splitlines()})


def pairs(arguments: argparse.Namespace) -> None:
    """A random hundred from the logs' descriptions and from each text, with the logs' tags as instances."""
    videos = records(arguments.logs)
    known = {fold(tag) for video in videos for tag in video.tags or ()}
    texts = {"descriptions": description_lines(videos)} | {
        p.name: sources.paragraphs_of(p) for p in arguments.text
    }
    for name, text in texts.items():
        found = sorted(mine(text, known))
        print(f"{name}: {len(found)} pairs")
        for pair in random.Random(0).sample(found, min(100, len(found))):
            print(f"  {pair.instance} > {pair.category}")


def captioned(folder: Path) -> Labelled:
    """A clip's tags are the words of its captions."""
    found = []
    for name, captions in json.loads((folder / "captions.json").read_text()).items():
        tags = sorted(set(re.findall("[a-z]{3,}", " ".join(captions).lower())) - FUNCTION_WORDS)
        found.append((Video(name, name, 0, tags, description=captions[0]), folder / name))
    return found


def unseen(found: list[Example], repository: Repository, descriptor: bool) -> dict[str, tuple[set, list]]:
    """The tags and top videos of each category that most folds find. No fold has seen a video's uploader."""
    owners = sorted({example.video.owner for example in found})
    fold_of = {owner: at % FOLDS for at, owner in enumerate(owners)}
    tags, scored, finds = defaultdict(set), defaultdict(list), Counter()
    for turn in range(FOLDS):
        training_set = TrainingSet([example for example in found if fold_of[example.video.owner] != turn])
        # Stumps are slow, so only the tags that have a category get them.
        only = {tag for tag in training_set.index.phrases if repository.best(tag)} if descriptor else None
        classifier_set = ClassifierSet(
            one for modality in Modality for one in training_set.fit(modality, only=only).kept
        )
        categories = discover(classifier_set, repository, training_set.examples)
        tested = (example for example in found if fold_of[example.video.owner] == turn)
        for name, best in best_videos(classifier_set, categories, tested, TOP).items():
            scored[name] += best
        for category in categories:
            tags[category.name].update(category.tags)
            finds[category.name] += 1
    return {
        name: (tags[name], sorted(scored[name])[::-1][:TOP])
        for name in sorted(finds)
        if 2 * finds[name] > FOLDS
    }


def top(arguments: argparse.Namespace) -> None:
    source = arguments.source
    videos = captioned(source) if source.is_dir() else labelled(source)
    found = examples(videos, arguments.cache, arguments.descriptor)
    known = set(TrainingSet(found).index.phrases)
    texts = [[] if source.is_dir() else description_lines(records([source]))]
    listed = [
        *(() if arguments.no_starter else sources.vocabulary_pairs(STARTER_LISTS)),
        *(sources.wordnet_pairs(arguments.wordnet) if arguments.wordnet else ()),
        *mine(chain(*texts, *map(sources.paragraphs_of, arguments.text)), known),
    ]
    sizes = Counter(category for _, category in {pair[:2] for pair in listed})
    wanted = {form for tag in known for form in forms_of(tag)}
    repository = Repository((pair for pair in listed if pair.instance in wanted), sizes)
    by_id, hits = {video.id: video for video, _ in videos}, []
    for name, (tags, best) in (categories := unseen(found, repository, arguments.descriptor)).items():
        print(f"{name}: {', '.join(sorted(tags))}")
        for score, video_id in best:
            video = by_id[video_id]
            said = {phrase for text in (video.title, *video.tags) for phrase in ngrams(words(fold(text)), 4)}
            hits.append(not said.isdisjoint({name, *tags}))
            print(f"  {'+' if hits[-1] else '?'} {score:.2f} {video.title or video.description}")
    print(f"{len(categories)} categories; {sum(hits)} of {len(hits)} top videos have one of their tags")
    print(f"precision by tags: {mean(hits or [0]):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    of_pairs, of_top = commands.add_parser("pairs"), commands.add_parser("top")
    of_pairs.add_argument("logs", type=Path, nargs="+")
    of_top.add_argument("cache", type=Path)
    of_top.add_argument("source", type=Path)
    of_top.add_argument("--wordnet", type=Path)
    of_top.add_argument("--no-starter", action="store_true", help="Leave out the starter vocabulary's pairs.")
    of_top.add_argument("--descriptor", action="store_true")
    for command, run in ((of_pairs, pairs), (of_top, top)):
        command.add_argument("--text", type=Path, nargs="*", default=[])
        command.set_defaults(run=run)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
