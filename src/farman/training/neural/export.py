"""A network as a scorer: as it is, to judge epochs, and exported to ONNX for the model file."""

import copy
import io
import logging
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn

from farman.runtime.onnx import OnnxScorer, WindowScorer
from farman.runtime.onnx_inputs import Window
from farman.runtime.scorer import Floats
from farman.text.tokens import Tokens
from farman.training.neural.batches import length, network_inputs
from farman.training.neural.network import Network

_AXES = {"pieces": {1: "pieces"}, "pooling": {1: "tokens", 2: "pieces"}, "rows": {1: "tokens", 2: "rows"}}
_SAMPLE = Tokens("go 2 m", ["go", "2", "m"], [0, 3, 5], [2, 4, 6])
_BATCH_SIZE = 32


class TorchScorer(WindowScorer):
    def __init__(self, network: Network) -> None:
        super().__init__(network.reader, _array(network.transitions), _array(network.intent_tags))
        self.network = network.eval()

    @torch.inference_mode()
    def run(self, windows: Sequence[Window]) -> Iterable[tuple[Floats, Floats]]:
        order = sorted(range(len(windows)), key=lambda index: length(windows[index]))
        outputs = {}
        for start in range(0, len(order), _BATCH_SIZE):
            indices = order[start : start + _BATCH_SIZE]
            inputs = network_inputs([windows[index] for index in indices], self.network.transitions.device)
            for index, intents, tags in zip(indices, *map(_array, self.network(**inputs)), strict=True):
                outputs[index] = intents, tags[: len(windows[index].tokens)]
        return [outputs[index] for index in range(len(windows))]


def export(network: Network, *, reduce_range: bool = True) -> OnnxScorer:
    """A transformer's matrices and every pretrained table become int8. The layers above them stay as they are."""
    # The copy shares the weights, so swapping its tables costs no memory and leaves the network whole.
    shell = copy.deepcopy(network, {id(shared): shared for shared in _shared(network)}).eval()
    if shell.transformer:
        model = shell.transformer.model
        model.set_attn_implementation("eager")
        model.set_input_embeddings(_Int8Table(model.get_input_embeddings().weight))
    if shell.embedding and shell.embedding.vectors:
        shell.embedding.add_module("vectors", _Int8Table(shell.embedding.vectors.weight))
    inputs = network_inputs(network.reader(_SAMPLE)[:1], torch.device("cpu"))
    buffer = io.BytesIO()
    with _quiet(), torch.no_grad():
        # The tracing exporter takes seconds, and keeps an RNN as one operator of any length.
        torch.onnx.export(
            _Positional(shell, list(inputs)),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["intents", "tags"],
            dynamic_axes={name: _AXES[name] for name in inputs} | {"tags": {1: "tokens"}},
            opset_version=18,
            dynamo=False,
        )
        graph = _quantised(buffer.getvalue(), reduce_range) if shell.transformer else buffer.getvalue()
    return OnnxScorer(graph, network.reader, _array(network.transitions), _array(network.intent_tags))


def _quantised(graph: bytes, reduce_range: bool) -> bytes:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model = onnx.load_from_string(graph)
    heads = [node.name for node in model.graph.node if "/transformer/" not in node.name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.onnx"
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=reduce_range,  # 7-bit weights: on CPUs without VNNI, sums of 8-bit products saturate
            weight_type=QuantType.QInt8,
            nodes_to_exclude=heads,
        )
        return path.read_bytes()


class _Int8Table(nn.Module):
    """An embedding table with a scale for each row, since one scale for all would blur the small rows."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scales = weight.detach().abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer((weight.detach() / scales).round_().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


class _Positional(nn.Module):
    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names
        self.eval()

    def forward(self, *arrays: Tensor) -> tuple[Tensor, Tensor]:
        return self.network(**dict(zip(self.names, arrays, strict=True)))


def _shared(network: Network) -> list[object]:
    return [*network.parameters(), network.reader, network.reader.splitter, network.names]


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().copy()


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that is meant for farman's authors, not its users."""
    root = logging.getLogger()
    level, handlers = root.level, root.handlers[:]
    root.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        root.setLevel(level)
        root.handlers = handlers
