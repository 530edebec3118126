"""What this computer offers a model."""

import ctypes
import sys

import torch

_MALLOC = {-1: 40 * 2**20, -2: 2**24, -3: 2**25}
"""M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD."""


def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def number_type(on: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: emulated, it is far slower than float32."""
    if on.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if on.type == "mps":
        return torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float16
    features = torch.cpu.get_capabilities()
    return torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32


def accelerator_memory() -> int:
    """Bytes that a model could use on the GPU; 0 without one."""
    match device().type:
        case "cuda":
            return torch.cuda.mem_get_info()[0]
        case "mps":
            return torch.mps.recommended_max_memory()
    return 0


def reuse_memory() -> None:
    """glibc hands back each large tensor as it is freed, and faulting its pages in again can triple a step."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _MALLOC.items():
            tune(option, value)


def release_memory() -> None:
    """glibc keeps what each thread has freed, for that thread alone, until it is told to give it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
