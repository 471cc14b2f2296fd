"""SigLIP's picture and text towers, as ONNX graphs."""

import numpy as np

from app.encoders.transformer import Transformer


def picture_tower(model: Transformer) -> str:
    graph = model.graph
    x = _embed_patches(model, graph.input("pixels", np.uint8))
    for index in range(model.sizes.num_hidden_layers):
        x, _ = model.attend(x, index)
        x = model.refine(x, index)
    return _pool(model, x)


def text_tower(model: Transformer) -> str:
    graph = model.graph
    x = graph.op("MatMul", graph.input("tokens", np.float32), model.rotation)
    counts = graph.input("counts", np.float32)
    layers = model.sizes.num_hidden_layers
    for index in range(layers):
        x, _ = model.attend(x, index, counts)
        if index == layers - 1:
            x = graph.slice(x, axis=1, start=-1)  # only the last token is read
        x = model.refine(x, index)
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


def _pool(model: Transformer, x: str, counts: str = "") -> str:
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
    return graph.op("MatMul", model.feed_forward(pooled, "head.mlp", "head.layernorm", True), model.rotation.T)
