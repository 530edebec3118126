"""torch's two kernels that round inputs from -1 to 1 to 8 bits, and multiply them by 8-bit weights."""

import warnings
from functools import cache
from threading import Lock

import torch
from torch import Tensor, nn

_ZERO = 128
"""Both take their inputs unsigned."""
_STEP = 1 / 127
_TOKEN_STEP = 16
_warnings = Lock()


class OneDnn:
    """For processors with VNNI instructions."""

    LARGEST = 127

    def __init__(self, weights: Tensor, scales: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(weights, [_TOKEN_STEP, weights.shape[1]])
        self._scales, self._zeros = scales, torch.zeros(len(scales), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        """It overwrites the inputs."""
        rows = inputs.flatten(0, -2).div_(_STEP).add_(_ZERO + 0.5).to(torch.uint8)
        tokens = len(rows)
        if tokens > 2 * _TOKEN_STEP:
            # It compiles and keeps a kernel for each shape.
            rows = nn.functional.pad(rows, (0, 0, 0, -tokens % _TOKEN_STEP))
        output: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            rows, _STEP, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return output[:tokens].view(*inputs.shape[:-1], -1)


class Fbgemm:
    """For the rest. With AVX2 alone, oneDNN takes three to nine times as long for the few tokens of a step."""

    LARGEST = 63
    """Pairs of products are summed in 16 bits, which full-range weights overflow."""

    def __init__(self, weights: Tensor, scales: Tensor) -> None:
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with _warnings, warnings.catch_warnings():
            torch.backends.quantized.engine = "fbgemm"
            # The type is deprecated, and nothing else can be packed for this kernel.
            warnings.filterwarnings("ignore", message=".*deprecated")
            typed = torch._make_per_channel_quantized_tensor(weights, scales.double(), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(typed, None)

    def __call__(self, inputs: Tensor) -> Tensor:
        output: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            inputs, _STEP, _ZERO, self._packed
        )
        return output


@cache
def best_kernel() -> type[OneDnn] | type[Fbgemm]:
    features = torch.cpu.get_capabilities()
    return OneDnn if features.get("avx512_vnni") or features.get("avx_vnni") else Fbgemm
