"""What this computer offers a model."""

import ctypes
import sys

import torch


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


def release_memory() -> None:
    """glibc keeps what each thread has freed, for that thread alone, until it is told to give it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
