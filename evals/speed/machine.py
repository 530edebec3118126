"""What Linux tells of this computer and its processes. Elsewhere less is known."""

import os
import platform
import re
from pathlib import Path

_INSTRUCTIONS = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_bf16")


def hardware() -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    name = _field("cpuinfo", "model name") or platform.processor() or platform.machine()
    instructions = ", ".join(one for one in _INSTRUCTIONS if one in _field("cpuinfo", "flags").split())
    memory = _bytes("meminfo", "MemTotal")
    parts = (
        f"{cores} cores of {name}" + (f" ({instructions})" if instructions else ""),
        f"{memory / 1e9:.0f} GB" if memory else "",
        f"{platform.system()}, Python {platform.python_version()}",
    )
    return ", ".join(filter(None, parts))


def peak_bytes(pid: int) -> int | None:
    """The most resident memory that the process has had since it started."""
    return _bytes(f"{pid}/status", "VmHWM")


def _bytes(file: str, name: str) -> int | None:
    return int(text.split()[0]) * 1024 if (text := _field(file, name)) else None


def _field(file: str, name: str) -> str:
    try:
        found = re.search(rf"^{name}\s*:(.*)", Path("/proc", file).read_text("utf-8", "replace"), re.MULTILINE)
    except OSError:
        return ""
    return found[1].strip() if found else ""
