"""A conversation that uses most of what a turn and a story can hold."""

from story.turn import ToolCall

STEPS = [
    ("remember", {"name": "Zoë", "looks": "in yellow"}),
    ("remember", {"date": "about 1958", "photos": [1]}),
    ("remember", {"caption": "Our gate", "photos": [2]}),
    ("remember", {"fact": "It was raining", "photos": [3]}),
    ("revise", {"text": "Мы вышли рано. We set out early.", "photos": [1]}),
    ("arrange", {"action": "lock", "photos": [1]}),
    ("arrange", {"action": "remove", "photos": [3]}),
    ("undo", {}),
    ("revise", {"alternatives": True, "photos": [2]}),
    ("arrange", {"action": "rotate", "photos": [2]}),
    ("interview", {}),
]


async def steer(talk, album):
    await talk.say("Our walk with my sister Ana", album, calls=(ToolCall(name="tell_album"),))
    await talk.say("Call it Lost", calls=(ToolCall(name="revise", args={"title": "Lost"}),))
    for number, (name, args) in enumerate(STEPS):
        await talk.say(name, calls=(ToolCall(name=name, args=args),), after=None if number else 1)
    talk.store.rename(talk.id, "Format 1")
