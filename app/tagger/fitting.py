"""Tunes the tagger's layers and head. Only this needs PyTorch."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from app.encoders.bert import HEADS, NORM_EPSILON, Tensors, write_layers
from app.encoders.minilm import TextEncoder
from app.encoders.minilm_files import DIMENSIONS
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.tagger.labelling import Spans, TaggedText, labelled_spans
from app.tagger.network import (
    CAREFUL,
    HEAD_WIDTH,
    LAYERS,
    LONGEST_SPAN,
    MOST_TOKENS,
    TAKEN,
    span_log_odds,
)

Weights = Mapping[str, Any]

# Tuned on 700 uploaders of youtube-2026-titles.
_LAYER_RATE, _HEAD_RATE = 3e-4, 3e-3
_WARM_UP = 0.06
_BATCH = 32
_CAREFUL_REPEATS = 3
_PARTS = [
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
]


class _Sample(NamedTuple):
    states: Floats
    spans: Spans
    output: int


def _sample(encoder: TextEncoder, tagged: TaggedText) -> _Sample:
    tokens = encoder.tokens(tagged.text, MOST_TOKENS)
    states = encoder.shared_states([tokens.ids])[0].astype(np.float16)
    spans = labelled_spans(tagged.text, tokens, tagged.tags, inflected=tagged.careful)
    return _Sample(states, spans, CAREFUL if tagged.careful else TAKEN)


def _layer(weights: Weights, name: str, x: Any, present: Any) -> Any:
    def of(part: str) -> tuple[Any, Any]:
        return weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"]

    def added(x: Any, change: Any, part: str) -> Any:
        total = x + functional.linear(change, *of(f"{part}.dense"))
        return functional.layer_norm(total, [DIMENSIONS], *of(f"{part}.LayerNorm"), NORM_EPSILON)

    q, k, v = (
        functional.linear(x, *of(part)).unflatten(2, (HEADS, -1)).transpose(1, 2) for part in _PARTS[:3]
    )
    mixed = functional.scaled_dot_product_attention(q, k, v, present[:, None, None])
    x = added(x, mixed.transpose(1, 2).flatten(2), "attention.output")
    return added(x, functional.gelu(functional.linear(x, *of("intermediate.dense"))), "output")


def _loss(layers: Weights, head: Weights, batch: Sequence[_Sample]) -> Any:
    x = torch.nn.utils.rnn.pad_sequence([torch.tensor(one.states).float() for one in batch], batch_first=True)
    present = torch.arange(x.shape[1]) < torch.tensor([[len(one.states)] for one in batch])
    for index in LAYERS:
        x = _layer(layers, f"encoder.layer.{index}", x, present)
    first, last, is_tag = (
        torch.tensor(np.concatenate(parts)) for parts in zip(*(one.spans for one in batch), strict=True)
    )
    row = torch.repeat_interleave(torch.tensor([len(one.spans.first) for one in batch]))
    log_odds = span_log_odds(head, x.flatten(0, 1), first + row * x.shape[1], last + row * x.shape[1])
    asked = log_odds.gather(1, torch.tensor([[one.output] for one in batch])[row])[:, 0]
    return functional.binary_cross_entropy_with_logits(asked, is_tag.float(), reduction="sum") / _BATCH


def _new_head() -> dict[str, Any]:
    head = {name: 0.04 * torch.randn(DIMENSIONS, HEAD_WIDTH) for name in ("first", "last", "inside")}
    output = 0.05 * torch.randn(HEAD_WIDTH, 1).repeat(1, 2)
    return head | {
        "length": torch.zeros(LONGEST_SPAN, HEAD_WIDTH),
        "output": output,
        "bias": torch.full([2], -3.0),
    }


def fit(
    texts: Sequence[TaggedText],
    encoder: TextEncoder,
    base: Tensors,
    files: tuple[Path, Path],
    threads: int,
    progress: Progress,
) -> None:
    """One pass over the real uploads. `files` are where the layers and the head are written."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    samples = []
    for done, tagged in enumerate(texts):
        if done % 1_000 == 0:
            progress(f"Reading texts: {done:,} of {len(texts):,}")
        if len((sample := _sample(encoder, tagged)).spans.first):
            samples += [sample] * (_CAREFUL_REPEATS if tagged.careful else 1)
    rng = random.Random(0)
    rng.shuffle(samples)
    steps = list(batches(sorted(samples, key=lambda one: len(one.states)), _BATCH))  # so that few are padded
    rng.shuffle(steps)

    names = [
        f"encoder.layer.{i}.{part}.{kind}" for i in LAYERS for part in _PARTS for kind in ("weight", "bias")
    ]
    layers = {name: torch.tensor(base(name), requires_grad=True) for name in names}
    head = {name: values.requires_grad_() for name, values in _new_head().items()}
    groups = [
        {"params": list(layers.values()), "lr": _LAYER_RATE},
        {"params": list(head.values()), "lr": _HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    for step, batch in enumerate(steps):
        if step % 50 == 0:
            progress(f"Tuning: {step:,} of {len(steps):,}")
        _loss(layers, head, batch).backward()
        torch.nn.utils.clip_grad_norm_([*layers.values(), *head.values()], 5)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()

    write_layers(lambda name: layers[name].detach().numpy(), LAYERS, files[0])
    np.savez(files[1], **{name: values.detach().numpy() for name, values in head.items()})
