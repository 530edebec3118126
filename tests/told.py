"""A conversation with a known story, to be steered."""

from story.turn import ToolCall

TEXTS = [
    "That morning, Ana and I walked up to the old bridge, which was covered in moss. The river ran fast beneath it,"
    " carrying leaves along. We leaned on the rail for a while and talked about nothing much.",
    "Later, we came to a church and a fire hydrant. The hydrant was painted red, and the sun shone on it. A girl in"
    " yellow skipped across the square. It was the warmest hour of the whole long day.",
    "Finally, Ana and I found a boat by the shore. Its paint was peeling, and a gull sat on the mast. We were too tired"
    " to go any further, so we stayed there until it grew dark.",
]


async def tell_known(talk, album, fake):
    """A conversation whose story has the three passages above, and `do`, which makes one tool call."""
    await talk.say("A day with my sister Ana", album)
    passages = tuple(p.but(text=text) for p, text in zip(talk.story.passages, TEXTS, strict=True))
    talk.story = talk.story.but(passages=passages)
    talk.store.save(talk.events[-1].turn, talk.story)
    fake.requests.clear()
    fake.script.clear()

    async def do(tool, **args):
        turn = await talk.say(tool, calls=(ToolCall(name=tool, args=args),))
        assert turn.status == "done", turn.reply
        return turn.reply

    talk.do, talk.first = do, talk.story
    talk.before = list(TEXTS)
    return talk
