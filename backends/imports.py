"""Large imports, without the garbage collector's vain passes over what they make."""

import gc
import sys
from importlib import import_module
from types import ModuleType


def import_for_good(name: str) -> ModuleType:
    """All that exists afterwards is spared every later pass too, which would keep a model for ever."""
    if name in sys.modules or "torch" in sys.modules:
        return import_module(name)
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
