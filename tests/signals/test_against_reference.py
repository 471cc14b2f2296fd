"""The thesis's algorithms as plain loops, against the sparse versions."""

import random
from collections import Counter
from statistics import mean, pstdev

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from app.corpus.corpus import Corpus
from app.fusion.methods import METHODS
from app.fusion.model import Model, Uploader
from app.fusion.thesis import Mix, Rule
from app.signals.neighbours import personal_transfer_with
from app.training.grid import trial
from tests.corpora import USERS, matches_of, query_of, scores, sites

ME = "u0"


def shares(videos):
    return {tag: count / len(videos) for tag, count in Counter(t for v in videos for t in v.tags).items()}


def cooccurrence(videos):
    own, votes = [video for video in videos if video.owner == ME], Counter()
    for seed in (tag for video in own for tag in video.tags):
        votes.update(tag for video in videos if seed in video.tags for tag in video.tags)
    return {tag: count / (len(videos) * len(own)) for tag, count in votes.items()}


def transfer(videos, site, own, fraction):
    tags, votes, total = {video.id: video.tags for video in videos}, Counter(), 0
    for near, mine in zip(site, own, strict=True):
        mine = mine if fraction else {}
        others = {key: distance for key, distance in near.items() if key not in mine}
        merged = sorted(mine | others, key=(mine | others).get)
        for rank, key in enumerate(merged):
            cast = (len(merged) - rank) * (
                fraction / len(mine) if key in mine else (1 - fraction) / len(others)
            )
            total += cast
            votes.update(dict.fromkeys(tags[key], cast))
    return {tag: count / total for tag, count in votes.items() if count}


def concept(videos, site):
    concepts, winners = {video.id: video.concept for video in videos}, Counter()
    for near in site:
        votes = Counter()
        for rank, key in enumerate(sorted(near, key=near.get)):
            votes[concepts[key]] += len(near) - rank
        winners[max(votes, key=votes.get)] += 1
    return shares([video for video in videos if video.concept == max(winners, key=winners.get)])


@st.composite
def situations(draw):
    videos, follows = draw(sites()), draw(st.lists(st.sampled_from(USERS[1:]), unique=True))
    rng = random.Random(draw(st.integers()))
    distances = [{video.id: rng.random() for video in videos} for _ in range(rng.randint(1, 3))]
    site = [dict(sorted(all_.items(), key=lambda pair: pair[1])[:6]) for all_ in distances]
    own = [{video.id: all_[video.id] for video in videos if video.owner == ME} for all_ in distances]
    corpus = Corpus(videos)
    corpus.subscriptions = {ME: follows}
    return videos, follows, site, own, query_of(corpus, ME, matches_of(site, own))


@given(situations(), st.integers(0, 4), st.integers(0, 3))
def test_single_systems_and_the_rule(situation, least_history, least_channels):
    videos, follows, site, own, query = situation
    history = [video for video in videos if video.owner == ME]
    expected = {
        "global": shares(videos),
        "history": shares(history),
        "cooccurrence": cooccurrence(videos),
        "channel": shares([video for video in videos if video.owner in follows]),
        "concept": concept(videos, site),
        "neighbours": transfer(videos, site, own, 0),
        "personal-transfer": transfer(videos, site, own, 0.7),
    }
    otherwise = "channel" if len(follows) >= least_channels else "neighbours"
    expected["rule"] = expected["history" if len(history) >= least_history else otherwise]
    for method, wanted in expected.items():
        found = METHODS[method](query, Model(rule=Rule(least_history, least_channels)))
        assert scores(found) == approx(wanted), method
        assert (np.diff(found.scores) < 1e-6).all(), method


@given(situations(), st.lists(st.sampled_from([0, 0.1, 0.4]), min_size=4, max_size=4), st.booleans())
def test_weighted_sum(situation, weights, by_rank):
    query, model = (
        situation[-1],
        Model(rank_mix=Mix(*weights, 0.4), score_mix=Mix(*weights, 0.4), by_rank=by_rank),
    )
    history, channel, related = (
        METHODS[name](query, model) for name in ("history", "channel", "cooccurrence")
    )
    votes = Counter()
    for weight, part in zip(
        weights, [history, personal_transfer_with(query, 0.4), channel, related], strict=True
    ):
        for rank, (tag, score) in enumerate(scores(part).items(), 1):
            votes[tag] += weight * (1 / rank if by_rank else score)
    found = METHODS["weighted-sum"](query, model)
    assert scores(found) == approx(+votes)

    if len(set(np.round(found.scores, 3))) == len(
        found.tags
    ):  # ties aside, the grid search scores the same list
        truth = frozenset(["cat", "ski"])
        precision = mean(len(truth.intersection(found.tags[:n])) / n for n in range(1, 26))
        assert trial(query, truth).of_mix(model.rank_mix, by_rank) == approx(precision)


@given(st.integers(), st.integers(5, 30))
def test_similar_users(seed, count):
    rng = random.Random(seed)
    mine, *traits = [[rng.random() * 10**power for power in range(5)] for _ in range(count + 1)]
    mixes = [Mix(*(rng.random() for _ in range(5))) for _ in traits]
    spreads = [pstdev(column) for column in zip(*traits, strict=True)]

    def distance(at):
        return sum(((a - b) / spread) ** 2 for a, b, spread in zip(mine, traits[at], spreads, strict=True))

    nearest = sorted(range(count), key=distance)[:5]
    expected = sum((5 - rank) * np.array(mixes[at]) for rank, at in enumerate(nearest)) / 15
    model = Model(
        uploaders={f"u{at}": Uploader(np.array(traits[at]), None, mixes[at]) for at in range(count)}
    )
    assert model.mix_of_similar_users("me", np.array(mine)) == approx(expected)
