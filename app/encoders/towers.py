"""SigLIP's picture and text towers, as ONNX graphs."""

import numpy as np

from app.encoders.merging import merge_tokens
from app.encoders.transformer import Sizes, Transformer

# Layer: tokens merged away there. Tuned for the base model at 224 × 224, on thumbnails and clips.
MERGES = {3: 20, 4: 20, 5: 20, 6: 20}
TUNED_FOR = Sizes(), 196


def picture_tower(model: Transformer) -> str:
    """From one picture's bytes (side × side × RGB) to its vector."""
    graph, patches = model.graph, len(model.tensor("embeddings.position_embedding.weight"))
    merges = MERGES if graph.fast and (model.sizes, patches) == TUNED_FOR else {}
    x, counts = _embed_patches(model, graph.input("pixels", np.uint8)), ""
    for index in range(model.sizes.num_hidden_layers):
        x = model.attend(x, index, counts)
        if index in merges:
            counts = counts or graph.op("Identity", np.ones((1, patches, 1)))
            x, counts = merge_tokens(graph, x, counts, merges[index])
        x = model.feed_forward(x, index)
    return _pool(model, x, counts)


def text_tower(model: Transformer) -> str:
    """From the embeddings of one text's tokens, padding included (1 × tokens × width), to its vector."""
    graph, layers = model.graph, model.sizes.num_hidden_layers
    positions = model.tensor("embeddings.position_embedding.weight")
    x = graph.linear(graph.input("tokens", np.float32), model.rotation, positions @ model.rotation)
    for index in range(layers):
        x = model.attend(x, index)
        if index == layers - 1:
            x = graph.op("Gather", x, np.array([-1]), axis=1)  # only the last token is read
        x = model.feed_forward(x, index)
    head = model.after_norm("final_layer_norm", model.layer("head"))
    return graph.op("Flatten", graph.linear(model.normalise(x), *head))


def _embed_patches(model: Transformer, pixels: str) -> str:
    graph = model.graph
    kernel = model.tensor("embeddings.patch_embedding.weight")
    positions = model.tensor("embeddings.position_embedding.weight")
    patch, across = kernel.shape[-1], round(len(positions) ** 0.5)
    rows = graph.reshape(pixels, across, patch, across, patch * 3)
    patches = graph.reshape(graph.op("Transpose", rows, perm=[0, 2, 1, 3]), 1, len(positions), -1)
    centred = graph.op("Sub", graph.op("Cast", patches, to=1), np.float32(127.5))
    weights = kernel.transpose(2, 3, 1, 0).reshape(-1, len(kernel)) / 127.5
    bias = positions + model.tensor("embeddings.patch_embedding.bias")
    return graph.linear(centred, *model.into_state((weights, bias)))


def _pool(model: Transformer, x: str, counts: str) -> str:
    """Attention from one learned query, in float32.

    The query is constant, so it folds into the key weights; values are projected after averaging.
    """
    graph, width, heads = model.graph, model.sizes.hidden_size, model.sizes.num_attention_heads
    weights = np.split(model.tensor("head.attention.in_proj_weight").T, 3, axis=1)
    q, k, v = zip(weights, np.split(model.tensor("head.attention.in_proj_bias"), 3), strict=True)
    query = (model.tensor("head.probe").ravel() @ q[0] + q[1]) * (width // heads) ** -0.5
    scoring = (model.after_norm("post_layernorm", k)[0] * query).reshape(width, heads, -1).sum(axis=2)
    value_weights, value_bias = model.after_norm("post_layernorm", v)

    normal = model.normalise(x)
    scores = graph.op("MatMul", normal, scoring)
    if counts:
        scores = graph.op("Add", scores, graph.op("Log", counts))
    shares = graph.op("Softmax", graph.op("Transpose", scores, perm=[0, 2, 1]))
    averages = graph.reshape(graph.op("MatMul", shares, normal), heads, 1, width)
    by_head = value_weights.reshape(width, heads, -1).transpose(1, 0, 2)
    values = graph.reshape(graph.linear(averages, by_head, value_bias.reshape(heads, 1, -1)), 1, width)
    pooled = graph.linear(values, *model.into_state(model.layer("head.attention.out_proj")))
    wide = graph.linear(
        model.normalise(pooled), *model.after_norm("head.layernorm", model.layer("head.mlp.fc1"))
    )
    change = graph.linear(graph.op("FastGelu", wide), *model.layer("head.mlp.fc2"))
    return graph.op("Add", graph.op("MatMul", pooled, model.rotation.T), change)
