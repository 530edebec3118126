"""What a server tells about a model, which each kind of server does in its own way."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from backends.endpoint.server import Server
from story.errors import ModelError

SAFE_CONTEXT = 4096
NO_THINKING = {"enable_thinking": False}


@dataclass(frozen=True)
class Survey:
    """None stands for "the server does not say"."""

    context: int | None = None
    parameters: float | None = None
    images: bool | None = None
    slots: int | None = None
    queues: bool = False
    """It is of a kind that answers only a few calls at a time."""
    llama: bool = False
    ollama: bool = False
    primer_gap: str | None = None
    """Where the server continues a started reply: the blank, if any, that its template lacks before one."""


async def survey(server: Server, name: str) -> Survey:
    listed = {}
    # Some gateways list nothing and still answer. Any real fault shows in the first call.
    with suppress(ModelError):
        listed = await server.models()
    entry = listed.get(name) or listed.get(f"{name}:latest") or {}
    # llama-server with one model answers to any name.
    only = next(iter(listed.values())) if len(listed) == 1 else {}
    if (entry or only).get("owned_by") == "llamacpp":
        return await _llama(server, entry or only)
    if entry.get("owned_by") == "organization_owner":
        return await _lm_studio(server, name)
    if context := _count(entry.get("max_model_len") or entry.get("context_length") or entry.get("context_window")):
        return Survey(context=context)
    return await _ollama(server, name) if ":" in entry.get("id", "") else Survey()


async def loaded_context(server: Server, name: str) -> int | None:
    """The size that Ollama runs a loaded model with."""
    running = (await server.look_up("/api/ps")).get("models") or ()
    sizes = (_at(entry, "context_length") for entry in running if _at(entry, "name") in (name, f"{name}:latest"))
    return _count(next(sizes, None))


def stated_parameters(text: str) -> float | None:
    """The size in a name such as "qwen3:0.6b", "SmolLM2-360M" or "Mixtral-8x7B"."""
    found = re.findall(r"(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])", text.lower())
    sizes = [int(experts or 1) * float(number) * (1e9 if unit == "b" else 1e6) for experts, number, unit in found]
    # A "1M" is a context size.
    return max((size for size in sizes if size >= 5e7), default=None)


async def _llama(server: Server, entry: dict[str, Any]) -> Survey:
    props = await server.look_up("/props", model=entry["id"])
    turns = [{"role": "user", "content": "Count."}, {"role": "assistant", "content": "One, two"}]
    # The server can be started with continuing turned off; the prompt that it would build shows which.
    built = await server.look_up(
        "/apply-template", {"model": entry["id"], "messages": turns, "chat_template_kwargs": NO_THINKING}
    )
    before, found, after = str(built.get("prompt")).rpartition("One, two")
    return Survey(
        context=_count(_at(props, "default_generation_settings", "n_ctx")),
        parameters=_count(_at(entry, "meta", "n_params")),
        images=_at(props, "modalities", "vision"),
        slots=_count(props.get("total_slots")),
        queues=True,
        llama=True,
        primer_gap=(" " if before.endswith(":") else "") if found and not after else None,
    )


async def _ollama(server: Server, name: str) -> Survey:
    shown = await server.look_up("/api/show", {"model": name})
    if not shown:
        return Survey()
    # Its model_info holds the size that the model was trained for, not the one that Ollama runs it with.
    context = re.search(r"^num_ctx\s+(\d+)", str(shown.get("parameters")), re.MULTILINE)
    can = shown.get("capabilities")
    return Survey(
        context=int(context[1]) if context else SAFE_CONTEXT,
        parameters=stated_parameters(str(_at(shown, "details", "parameter_size"))),
        images="vision" in can if isinstance(can, list) else None,
        queues=True,
        ollama=True,
    )


async def _lm_studio(server: Server, name: str) -> Survey:
    listed = (await server.look_up("/api/v0/models")).get("data") or ()
    entry: dict[str, Any] = next((entry for entry in listed if _at(entry, "id") == name), {})
    return Survey(
        context=_count(entry.get("loaded_context_length")) or SAFE_CONTEXT,
        images=entry["type"] == "vlm" if "type" in entry else None,
        queues=True,
    )


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
