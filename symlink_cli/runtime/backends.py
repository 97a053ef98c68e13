"""One interface to a stored network, on ONNX Runtime or on torch."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

from symlink_cli.runtime.devices import choose_device
from symlink_cli.runtime.folders import ModelFolder

if TYPE_CHECKING:
    from torch import nn

Inputs = Mapping[str, NDArray[Any]]
Outputs = Sequence[NDArray[Any]]


class Backend(Protocol):
    def run(self, method: str, examples: Sequence[Inputs]) -> list[Outputs]:
        """Call a method of the network on each example. Arrays have no batch axis.

        Outputs may be padded beyond the example's own lengths.
        """
        ...


class Backends:
    """Loads a folder's network for each device when a job first calls for that device."""

    def __init__(
        self, folder: ModelFolder, build: Callable[[], nn.Module], *, device: str, threads: int | None
    ) -> None:
        self._folder, self._build, self._device, self._threads = folder, build, device, threads
        self._loaded: dict[str, Backend] = {}
        self.for_job(0)

    def for_job(self, n_characters: int) -> Backend:
        has_graphs = bool(self._folder.config.get("graphs"))
        # Without graphs torch is needed anyway, so a GPU costs nothing more.
        device = choose_device(self._device, n_characters if has_graphs else None)
        if device not in self._loaded:
            if device == "cpu" and has_graphs:
                from symlink_cli.runtime.onnx_backend import OnnxBackend

                self._loaded[device] = OnnxBackend(self._folder, self._threads)
            else:
                from symlink_cli.runtime.torch_backend import TorchBackend

                self._loaded[device] = TorchBackend(self._build().to(device), self._threads)
        return self._loaded[device]
