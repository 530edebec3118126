"""The steps of a turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from langgraph.runtime import Runtime
from pydantic import ValidationError

from agent import consent, continuing, cost
from agent.context import TurnContext
from agent.planning import planner
from agent.planning.plan import Plan
from agent.state import TurnState
from story.errors import NotFoundError, RequestError, TalewrightError
from story.turn import Turn
from tools.bench import Outcome
from tools.illustrating.looks import keep_look
from tools.meter import CeilingError
from tools.registry import STAGES, TOOLS

REPAIRS = 1


async def plan(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    planned = Plan(context.message.calls) if context.message.calls else await _plan(context)
    tries, agreed = consent.tries(context.turn.but(calls=planned.calls), context.earlier)
    planned = _within_means(context, planned, tries, agreed)
    if planned.calls and len(tries) > 1:
        continuing.take_up(context.bench, tries)
    context.record(calls=planned.calls)
    return {**state, "pending": list(planned.calls), "remarks": [planned.question], "choices": planned.choices}


async def _plan(context: TurnContext) -> Plan:
    """After a turn that was cut short, "continue" means what that turn had left to do."""
    turn, earlier = context.turn, context.earlier
    while earlier and consent.carries_on(turn, earlier[-1]):
        *earlier, turn = earlier
        if turn.calls:
            calls = turn.calls[turn.calls_done :]
            return Plan(calls, "" if calls else "That was finished already, and nothing is left to do.")
    if calls := consent.answered(turn, earlier):
        return Plan(calls)
    context.bench.documents = context.bench.documents or turn.documents
    return await planner.plan(context.bench, turn.text, turn.photos, earlier)


def _within_means(context: TurnContext, planned: Plan, tries: Sequence[Turn], agreed: bool) -> Plan:
    """The plan, or a question if it is a large job at a paid endpoint that the user has not agreed to."""
    bench, settings, asked = context.bench, context.models.settings, tries[0]
    # The tools need the request, and not the "yes" or "continue" that came after it.
    bench.said, bench.documents = asked.text, bench.documents or asked.documents
    if any(call.name == "rate" for call in planned.calls):  # No prompt may have the rating.
        bench.said = ""
    if not settings.paid():
        return planned
    expected = cost.expected(planned.calls, bench.story, settings, bench.documents)
    # Or a call that must begin again would stop at the same place for ever.
    if (lost := continuing.tokens_lost(tries, bench.story)) >= settings.token_ceiling:
        expected = replace(expected, tokens=max(expected.tokens, lost))
    if expected.is_large(settings.token_ceiling) and not agreed:
        return consent.question(planned.calls, expected, settings)
    bench.meter.ceiling = max(settings.token_ceiling, cost.MARGIN * expected.tokens)
    return planned


async def run_tool(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    call = state["pending"][0]
    if call.name not in TOOLS:
        raise NotFoundError(f"There is no tool called {call.name!r}.")
    bench = runtime.context.bench
    bench.more_to_come = len(state["pending"]) > 1
    if runtime.context.turn.calls_done and not (state["repairs"] or continuing.picks_up(call, bench.story)):
        runtime.context.hold_changes()
    try:
        outcome: Outcome = await TOOLS[call.name].ainvoke({**call.args, "bench": bench})
        await keep_look(bench)
    except RequestError as error:
        outcome = Outcome(str(error))
        if call.name in STAGES and call.name != "persona":
            state = {**state, "pending": [call, *(later for later in state["pending"][1:] if later.name not in STAGES)]}
    except CeilingError as error:
        return {**state, "remarks": [*state["remarks"], str(error)], "choices": (), "stopped": True}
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
    runtime.context.end_call(state["pending"][1:])
    return {**state, "pending": state["pending"][1:], "repairs": 0}


async def commit(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    context.finish(
        "stopped" if state.get("stopped") else "done", [*state["remarks"], *context.bench.notices], state["choices"]
    )
    return state


def after_tool(state: TurnState) -> Literal["check", "commit"]:
    return "commit" if state.get("stopped") else "check"


def next_step(state: TurnState) -> Literal["run_tool", "commit"]:
    return "run_tool" if state["pending"] else "commit"
