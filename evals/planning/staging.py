"""A conversation brought to the moment of a request, without running any tool."""

from agent.context import TurnContext
from agent.intake import take_in
from backends.models import Models
from evals.planning.cases import Case, EarlierTurn, invented_photo
from store.store import Store
from story.story import Passage, Story
from story.text import sentences
from story.turn import Message, ToolCall

_TELLING = EarlierTurn(text="Tell the story of these photos", calls=(ToolCall(name="tell_album"),))


def staged(case: Case, story: Story, store: Store, models: Models) -> TurnContext:
    """As the graph hands it to the planner."""
    conversation = store.open_conversation()

    def begun(message: Message) -> TurnContext:
        context = TurnContext(store, conversation, message, models, lambda _: None)
        take_in(context)
        return context

    turns = (_TELLING, *case.earlier)
    with store.turn_lock(conversation):
        for turn in turns:
            context = begun(Message(turn.text, photos=story.photos if turn is _TELLING else ()))
            bench = context.bench
            after = story if turn is _TELLING else bench.story
            for call in turn.calls:
                after = (bench.past.undo(after) or after) if call.name == "undo" else _revised(after, call)
            bench.story = _with_state(after, case) if turn is turns[-1] else after
            context.turn = context.turn.but(**bench.past.pointers(bench.story))
            context.record(calls=turn.calls, calls_done=len(turn.calls), status="done")
        new = tuple(invented_photo(f"new_{number}.jpg") for number in range(case.sent))
        return begun(Message(case.text, photos=new))


def _revised(story: Story, call: ToolCall) -> Story:
    """Changes what the call would have changed, though not in the way it asks."""
    if call.name != "revise" or call.args.get("alternatives"):
        return story
    places = call.args.get("photos")
    if not isinstance(places, list):
        places = list(range(1, len(story.passages) + 1))
        wishes = {name: call.args[name] for name in ("tone", "person", "tense") if name in call.args}
        story = story.but(brief=story.brief.but(**wishes))
    changed = [p.but(text=_reordered(p, 1)) for place, p in enumerate(story.passages, 1) if place in places]
    return story.with_passages(changed)


def _with_state(story: Story, case: Case) -> Story:
    passages = tuple(
        passage.but(
            locked=place in case.locked,
            alternatives=(_reordered(passage, 1), _reordered(passage, 2)) if place == case.offered else (),
        )
        for place, passage in enumerate(story.passages, 1)
    )
    interviewing = story.photos[case.interviewing - 1].id if case.interviewing else None
    return story.but(passages=passages, interviewing=interviewing)


def _reordered(passage: Passage, by: int) -> str:
    parts = sentences(passage.text)
    return " ".join(parts[by:] + parts[:by])
