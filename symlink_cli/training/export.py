"""Write a trained network as a model folder."""

from __future__ import annotations

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from symlink_cli.networks.encoders import Encoder
from symlink_cli.networks.weights import quantized, save_weights, trained_weights
from symlink_cli.runtime.folders import TOKENIZER, WEIGHTS, write_config
from symlink_cli.runtime.vocabulary import Vocabulary


def export_model(
    network: nn.Module,
    encoder: Encoder,
    vocabulary: Vocabulary,
    path: Path,
    *,
    config: dict[str, Any],
    examples: dict[str, dict[str, Tensor]],
) -> None:
    """Store int8 weights and a weightless graph for each method in `examples`; of an adapter, just weights.

    Examples have a batch of one. Their second axis is free in the graph, and must be longer than one.
    """
    path.mkdir(parents=True, exist_ok=True)
    graphs = {}
    if encoder.adapter:
        weights = {name: value.half() for name, value in trained_weights(network).items()}
    else:
        # The fused kernel exports with guards against rows that are all padding, which a graph never has.
        encoder.transformer.set_attn_implementation("eager")
        network = quantized(network)
        weights = network.state_dict()
        for method, example in examples.items():
            graph = _trace(network, method, example)
            graphs[method] = _strip_weights(graph, weights)
            onnx.save(graph, path / f"{method}.onnx")
    save_weights(weights, path / WEIGHTS)
    vocabulary.tokenizer.save(str(path / TOKENIZER), pretty=False)
    write_config(path, {**config, "encoder": encoder.describe(), "graphs": graphs})


class _Method(nn.Module):
    def __init__(self, network: nn.Module, method: str) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, inputs: dict[str, Tensor]) -> Any:
        return getattr(self.network, self.method)(**inputs)


def _trace(network: nn.Module, method: str, example: dict[str, Tensor]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            _Method(network, method).eval(),
            kwargs={"inputs": example},
            input_names=list(example),
            dynamic_shapes={"inputs": {name: {1: torch.export.Dim.DYNAMIC} for name in example}},
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    # The exporter's notes hold stack traces, with the paths of the machine that trained the model.
    parts = graph.graph
    for part in (parts, *parts.node, *parts.input, *parts.output, *parts.initializer):
        del part.metadata_props[:]
    del parts.value_info[:]
    return graph


def _strip_weights(graph: onnx.ModelProto, weights: dict[str, Tensor]) -> list[str]:
    """Leave a reference in place of each stored weight, under its stored name. Returns those names."""
    renamed = {}
    for tensor in graph.graph.initializer:
        name = tensor.name.removeprefix("network.")
        if name in weights:
            renamed[tensor.name] = name
            tensor.name = name
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS)
            tensor.ClearField("raw_data")
    for node in graph.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return sorted(renamed.values())
