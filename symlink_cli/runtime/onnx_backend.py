"""Run a network on the CPU in int8: weightless ONNX graphs, bound to the folder's safetensors."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import onnxruntime
import safetensors
import safetensors.numpy

from symlink_cli.errors import SymlinkError
from symlink_cli.runtime.backends import Inputs, Outputs
from symlink_cli.runtime.devices import n_cores
from symlink_cli.runtime.folders import WEIGHTS, ModelFolder


class OnnxBackend:
    """One example a call, because int8 scales span a batch and a result must not depend on its neighbours.

    Calls run side by side on one thread each, which beats sharing the threads within a call.
    """

    def __init__(self, folder: ModelFolder, threads: int | None = None) -> None:
        self._threads = threads or n_cores()
        try:
            arrays = safetensors.numpy.load_file(folder.file(WEIGHTS))
        except safetensors.SafetensorError as error:
            raise SymlinkError(f"{folder.file(WEIGHTS)} is damaged: {error}") from error
        self._sessions = {}
        for method, names in folder.config["graphs"].items():
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            options.log_severity_level = 4
            # Every example has another length, so a memory plan is never used twice.
            options.enable_mem_pattern = False
            path = folder.file(f"{method}.onnx")
            try:
                values = [onnxruntime.OrtValue.ortvalue_from_numpy(arrays[name]) for name in names]
                options.add_external_initializers(names, values)
                session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            except Exception as error:  # ONNX Runtime's errors share no base class.
                raise SymlinkError(f"{path} is damaged or does not fit {WEIGHTS}: {error}") from error
            self._sessions[method] = session

    def run(self, method: str, examples: Sequence[Inputs]) -> list[Outputs]:
        session = self._sessions[method]

        def run_one(example: Inputs) -> Outputs:
            outputs = session.run(None, {name: array[None] for name, array in example.items()})
            return [output[0] for output in outputs]

        if self._threads == 1 or len(examples) < 2:
            return [run_one(example) for example in examples]
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(run_one, examples))
