"""A matrix product in 8 bits, with the norm before it, as one call to ONNX Runtime.

For the few rows of one input's beam, that is several times as fast as torch's own int8 product.
"""

import os
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn


class Int8(nn.Module):
    """Each row of the input has its own scale, so no text depends on the others in its batch."""

    def __init__(self, weight: Tensor, norm: nn.RMSNorm | None = None) -> None:
        super().__init__()
        # Without VNNI, pairs of products are summed in 16 bits, which leaves the weights 7.
        largest = 127 if torch.cpu._is_vnni_supported() else 63
        scales = weight.abs().amax(1).clamp(min=1e-12) / largest
        constants = {
            "weights": (weight / scales[:, None]).round_().to(torch.int8).T.numpy(),
            "weight_scales": scales.numpy(),
            "last": np.array([-1]),
            "tiny": np.array(1e-12, np.float32),
            "step": np.array(1 / 127, np.float32),
            "zero": np.array(128, np.uint8),
        }
        node, nodes, x = helper.make_node, [], "x"
        if norm:
            constants["gains"], x = norm.weight.detach().numpy(), "normed"
            nodes.append(node("RMSNormalization", ["x", "gains"], [x], epsilon=norm.eps))
        factors = ["whole", "weights", "scale", "weight_scales", "zero"]
        nodes += [
            node("Abs", [x], ["sizes"]),
            node("ReduceMax", ["sizes", "last"], ["largest"]),
            node("Max", ["largest", "tiny"], ["bound"]),
            node("Div", [x, "bound"], ["unit"]),
            node("QuantizeLinear", ["unit", "step", "zero"], ["whole"]),
            node("Mul", ["bound", "step"], ["scale"]),
            node("MatMulIntegerToFloat", factors, ["y"], domain="com.microsoft"),
        ]
        ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in "xy")
        stored = [numpy_helper.from_array(array, name) for name, array in constants.items()]
        versions = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(nodes, "product", next(ends), next(ends), stored)
        model = helper.make_model(graph, opset_imports=versions, ir_version=11)
        self.session = _session(model.SerializeToString())

    def forward(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self.session.run(["y"], {"x": x.numpy()})[0])


def _session(model: bytes) -> Any:
    # Its official builds report to Microsoft unless told not to, and read this as they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The calling thread does the work, which lets threads share a session and a process fork.
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Each session would otherwise keep, for itself, the most memory that it has ever needed.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
