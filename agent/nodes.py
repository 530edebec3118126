"""The steps of a turn."""

import re
from typing import Literal

from langgraph.runtime import Runtime
from pydantic import ValidationError

from agent.context import TurnContext
from agent.planning import planner
from agent.planning.focus import photos_of
from agent.planning.plan import Plan
from agent.state import TurnState
from story.errors import NotFoundError, RequestError, TalewrightError
from story.turn import ToolCall, Turn
from tools.bench import Outcome
from tools.registry import TOOLS

REPAIRS = 1
_CONTINUE = re.compile(
    r"\W*(?:please\W+)?(?:continue|go on|carry on|keep going|resume|try again|retry)(?:\W+please)?\W*", re.I
)


async def plan(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    planned = Plan(context.message.calls) if context.message.calls else await _plan(context)
    context.record(calls=planned.calls)
    return {**state, "pending": list(planned.calls), "remarks": [planned.question], "choices": planned.choices}


async def _plan(context: TurnContext) -> Plan:
    """After a turn that was cut short, "continue" means what that turn had left to do."""
    turn, earlier = context.turn, context.earlier
    while _CONTINUE.fullmatch(turn.text) and earlier and earlier[-1].status != "done":
        *earlier, turn = earlier
        if left := turn.calls[turn.calls_done :]:
            return Plan(tuple(filter(None, (_renumbered(context, turn, call) for call in left))))
    return await planner.plan(context.bench, turn.text, turn.photos, earlier)


def _renumbered(context: TurnContext, turn: Turn, call: ToolCall) -> ToolCall | None:
    """The calls that the turn did finish may have moved or removed photos."""
    if not (numbers := photos_of(call)):
        return call
    now = context.bench.past.renumbered(turn, numbers, context.bench.story)
    return call.but(args=call.args | {"photos": list(now)}) if now else None


async def run_tool(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    call = state["pending"][0]
    if call.name not in TOOLS:
        raise NotFoundError(f"There is no tool called {call.name!r}.")
    try:
        outcome: Outcome = await TOOLS[call.name].ainvoke({**call.args, "bench": runtime.context.bench})
    except RequestError as error:
        outcome = Outcome(str(error))
    except ValidationError as error:
        problem = error.errors()[0]
        raise TalewrightError(f"{call.name} cannot take that {problem['loc'][0]}: {problem['msg']}.") from error
    earlier = state["remarks"][:-1] if state["repairs"] else state["remarks"]
    return {
        **state,
        "remarks": [*earlier, outcome.reply],
        "choices": outcome.choices,
        "short_of_goal": outcome.short_of_goal,
    }


async def check(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    """Sends a call that fell short round again, a bounded number of times."""
    if state["short_of_goal"] and state["repairs"] < REPAIRS:
        return {**state, "repairs": state["repairs"] + 1}
    runtime.context.record(calls_done=runtime.context.turn.calls_done + 1)
    return {**state, "pending": state["pending"][1:], "repairs": 0}


async def commit(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    context.finish("done", [*state["remarks"], *context.bench.notices], state["choices"])
    return state


def next_step(state: TurnState) -> Literal["run_tool", "commit"]:
    return "run_tool" if state["pending"] else "commit"
