"""Help and small talk."""

from langchain_core.tools import tool

from tools.bench import OnBench, Outcome


@tool
async def answer(bench: OnBench) -> Outcome:
    """Say what Talewright can do. Changes nothing."""
    if not bench.story.photos:
        return Outcome("Add some photos, with a line about them if you like, and I will tell their story.")
    return Outcome("You can add more photos, ask me about one, or tell me how to write the story again.")
