"""The steps of a turn."""

import re
from typing import Literal

from langgraph.runtime import Runtime
from pydantic import ValidationError

from agent import planner
from agent.context import TurnContext
from agent.state import TurnState
from story.errors import NotFoundError, TalewrightError
from story.turn import ToolCall
from tools.bench import Outcome
from tools.registry import TOOLS

REPAIRS = 1
_CONTINUE = re.compile(
    r"\W*(?:please\W+)?(?:continue|go on|carry on|keep going|resume|try again|retry)(?:\W+please)?\W*", re.I
)


async def plan(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    calls = list(context.message.calls) or _taken_up(context) or planner.plan(context.turn, context.bench.story)
    context.record(calls=tuple(calls))
    return {**state, "pending": calls}


def _taken_up(context: TurnContext) -> list[ToolCall]:
    """What a turn that was cut short had left to do, if the message asks for that."""
    if not _CONTINUE.fullmatch(context.turn.text):
        return []
    for turn in reversed(context.earlier):
        if turn.status == "done":
            break
        if turn.calls or not _CONTINUE.fullmatch(turn.text):
            return list(turn.calls[turn.calls_done :]) or planner.plan(turn, context.bench.story)
    return []


async def run_tool(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    call = state["pending"][0]
    if call.name not in TOOLS:
        raise NotFoundError(f"There is no tool called {call.name!r}.")
    try:
        outcome: Outcome = await TOOLS[call.name].ainvoke({**call.args, "bench": runtime.context.bench})
    except ValidationError as error:
        problem = error.errors()[0]
        raise TalewrightError(f"{call.name} cannot take that {problem['loc'][0]}: {problem['msg']}.") from error
    earlier = state["remarks"][:-1] if state["repairs"] else state["remarks"]
    return {**state, "remarks": [*earlier, outcome.reply], "short_of_goal": outcome.short_of_goal}


async def check(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    """Sends a call that fell short round again, a bounded number of times."""
    if state["short_of_goal"] and state["repairs"] < REPAIRS:
        return {**state, "repairs": state["repairs"] + 1}
    runtime.context.record(calls_done=runtime.context.turn.calls_done + 1)
    return {**state, "pending": state["pending"][1:], "repairs": 0}


async def commit(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    context.finish("done", [*state["remarks"], *context.bench.notices])
    return state


def next_step(state: TurnState) -> Literal["run_tool", "commit"]:
    return "run_tool" if state["pending"] else "commit"
