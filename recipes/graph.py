"""A BERT-style encoder as an int8 ONNX graph whose scales are fixed in advance.

The usual exporters take their scales from each batch, so that a post's labels depend on its
neighbours. Here they come from sample posts, once.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
import polars as pl
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from recipes.network import batches, padded

# One bit fewer than int8 holds: without VNNI, x86 adds pairs of products in 16 bits.
WEIGHT_LIMIT = 63
# A few input channels are far larger than the rest. This much of the spread moves to the weights.
SMOOTHING = 0.8
CONTRIB = "com.microsoft"


@torch.no_grad()
def input_ranges(encoder: nn.Module, sample: pl.DataFrame) -> dict[nn.Module, np.ndarray]:
    """The lowest and highest value that each linear layer meets in each input channel."""
    seen = defaultdict(list)

    def note(layer: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen[layer] += inputs[0][mask.bool()].float().aminmax(dim=0)

    linears = (layer for layer in encoder.modules() if isinstance(layer, nn.Linear))
    hooks = [layer.register_forward_pre_hook(note) for layer in linears]
    for batch in batches(sample, 32, seed=0):
        ids, mask = padded(batch["ids"])
        with torch.autocast("cpu", torch.bfloat16):
            encoder(ids, attention_mask=mask)
    for hook in hooks:
        hook.remove()
    return {layer: np.stack(torch.stack(rows).aminmax(dim=0)) for layer, rows in seen.items()}


def numbers(parameter: torch.Tensor) -> np.ndarray:
    return parameter.detach().numpy()


def quantise(matrix: np.ndarray, limit: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scale = np.abs(matrix).max(axis, keepdims=True).clip(1e-8) / limit
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)


class Graph:
    def __init__(self, ranges: dict[nn.Module, np.ndarray]) -> None:
        self.ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: np.ndarray | np.generic) -> str:
        self.constants.append(numpy_helper.from_array(np.array(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linears(self, states: str, *layers: nn.Linear) -> list[str]:
        """Several layers on one input, which is quantised once."""
        reach = np.abs(self.ranges[layers[0]]).max(0).clip(1e-2)
        weight_reach = np.abs(np.vstack([numbers(layer.weight) for layer in layers])).max(0)
        smoothing = reach**SMOOTHING / weight_reach ** (1 - SMOOTHING)
        smoothed = self.ranges[layers[0]] / smoothing
        step = np.float32(np.ptp(smoothed) / 255)
        zero = np.uint8(np.rint(-smoothed.min() / step))
        quantised = self.op("QuantizeLinear", self.op("Mul", states, 1 / smoothing), step, zero)
        outputs = []
        for layer in layers:
            weight, scale = quantise((numbers(layer.weight) * smoothing).T, WEIGHT_LIMIT, axis=0)
            inputs = quantised, weight, step, scale[0], zero, "", numbers(layer.bias)
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, domain=CONTRIB))
        return outputs

    def normalise(self, states: str, skip: str, norm: nn.LayerNorm) -> str:
        inputs = self.op("Add", states, skip), numbers(norm.weight), numbers(norm.bias)
        return self.op("LayerNormalization", *inputs, epsilon=norm.eps)

    def embeddings(self, ids: str, source: nn.Module) -> str:
        table, scale = quantise(numbers(source.word_embeddings.weight), 127, axis=1)
        words = self.op("Cast", self.op("Gather", table, ids), to=TensorProto.FLOAT)
        words = self.op("Mul", words, self.op("Gather", scale, ids))
        first = getattr(source, "padding_idx", -1) + 1  # RoBERTa counts from past its padding id.
        places = source.position_embeddings.weight[first:] + source.token_type_embeddings.weight[0]
        length = self.op("Shape", ids, start=1)
        places = self.op("Slice", numbers(places), np.zeros(1, np.int64), length)
        return self.normalise(words, places, source.LayerNorm)

    def layer(self, states: str, source: nn.Module) -> str:
        attention = source.attention.self
        projections = self.linears(states, attention.query, attention.key, attention.value)
        heads = attention.num_attention_heads
        mixed = self.op("Attention", *projections, q_num_heads=heads, kv_num_heads=heads)
        (mixed,) = self.linears(mixed, source.attention.output.dense)
        states = self.normalise(mixed, states, source.attention.output.LayerNorm)
        (wide,) = self.linears(states, source.intermediate.dense)
        (narrow,) = self.linears(self.op("Gelu", wide, domain=CONTRIB), source.output.dense)
        return self.normalise(narrow, states, source.output.LayerNorm)


def export(encoder: nn.Module, sample: pl.DataFrame, path: Path) -> None:
    """Write the graph from `ids` to token states. `sample` has an `ids` column."""
    graph = Graph(input_ranges(encoder, sample))
    states = graph.embeddings("ids", encoder.embeddings)
    for layer in encoder.encoder.layer:
        states = graph.layer(states, layer)
    width = encoder.config.hidden_size
    body = helper.make_graph(
        graph.nodes,
        path.stem,
        [helper.make_tensor_value_info("ids", TensorProto.INT64, ["posts", "tokens"])],
        [helper.make_tensor_value_info(states, TensorProto.FLOAT, ["posts", "tokens", width])],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid(CONTRIB, 1)]
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=11), path)
