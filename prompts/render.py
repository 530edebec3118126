"""Filling a template. Each has a `user` block, and may have `system`, `examples` and `primer` blocks."""

from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context


@dataclass(frozen=True)
class Prompt:
    user: str
    system: str = ""
    primer: str = ""
    examples: str = ""
    """Prompts and replies in turn, with blank lines between them."""

    def turns(self) -> tuple[tuple[str, str], ...]:
        parts = self.examples.split("\n\n") if self.examples else []
        return tuple(zip(parts[::2], parts[1::2], strict=True))


@pass_context
def _as_data(context: Context, text: str) -> str:
    """Fences what came from a picture or a book. A small model would only copy the tags, so it gets none."""
    return f"<data>{text.replace('<', '‹')}</data>" if context.get("strong") else text


@cache
def environment() -> Environment:
    made = Environment(loader=PackageLoader("prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.filters["data"] = _as_data
    return made


def render(job: str, /, **variables: object) -> Prompt:
    template = environment().get_template(f"{job}.j2")
    context = template.new_context(variables)
    return Prompt(**{name: "".join(block(context)).strip() for name, block in template.blocks.items()})
