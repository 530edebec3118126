"""The steps of a turn."""

from typing import Literal

from langgraph.runtime import Runtime
from pydantic import ValidationError

from agent import consent, continuing, cost
from agent.context import TurnContext
from agent.planning import planner
from agent.planning.plan import Plan
from agent.state import TurnState
from story.errors import NotFoundError, RequestError, TalewrightError
from tools.bench import Outcome
from tools.illustrating.looks import keep_look
from tools.meter import CeilingError
from tools.registry import STAGES, TOOLS

REPAIRS = 1


async def plan(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    context = runtime.context
    planned = Plan(context.message.calls) if context.message.calls else await _plan(context)
    planned = _within_means(context, planned)
    context.record(calls=planned.calls)
    return {**state, "pending": list(planned.calls), "remarks": [planned.question], "choices": planned.choices}


async def _plan(context: TurnContext) -> Plan:
    """After a turn that was cut short, "continue" means what that turn had left to do."""
    turn, earlier = context.turn, context.earlier
    while continuing.carries_on(turn, earlier):
        *earlier, turn = earlier
        if turn.calls:
            calls = continuing.take_up(context, turn)
            return Plan(calls, "" if calls else "That was finished already, and nothing is left to do.")
    if calls := consent.answered(turn, earlier):
        return Plan(calls)
    context.bench.documents = context.bench.documents or turn.documents
    return await planner.plan(context.bench, turn.text, turn.photos, earlier)


def _within_means(context: TurnContext, planned: Plan) -> Plan:
    """The plan, or a question if it is a large job at a paid endpoint that the user has not agreed to."""
    bench, settings = context.bench, context.models.settings
    asked, agreed = consent.origin(context.turn.but(calls=planned.calls), context.earlier)
    # The tools need the request, and not the "yes" or "continue" that came after it.
    bench.said, bench.documents = asked.text, bench.documents or asked.documents
    if any(call.name == "rate" for call in planned.calls):  # No prompt may have the rating.
        bench.said = ""
    if not settings.paid():
        return planned
    expected = cost.expected(planned.calls, bench.story, settings, bench.documents)
    if expected.is_large(settings.token_ceiling) and not agreed:
        return consent.question(planned.calls, expected, settings)
    bench.meter.ceiling = max(settings.token_ceiling, cost.MARGIN * expected.tokens)
    return planned


async def run_tool(state: TurnState, runtime: Runtime[TurnContext]) -> TurnState:
    call = state["pending"][0]
    if call.name not in TOOLS:
        raise NotFoundError(f"There is no tool called {call.name!r}.")
    runtime.context.bench.more_to_come = len(state["pending"]) > 1
    if runtime.context.turn.calls_done and not continuing.picks_up(call):
        runtime.context.hold_changes()
    try:
        outcome: Outcome = await TOOLS[call.name].ainvoke({**call.args, "bench": runtime.context.bench})
        await keep_look(runtime.context.bench)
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
    runtime.context.end_call()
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
