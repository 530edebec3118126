import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.planning.commands import COMMANDS
from agent.planning.examples import examples
from backends.models import Models
from story.limits import MESSAGE_CHARACTERS
from story.settings import Settings
from story.story import Story
from tests.agent.planned import PHOTOS, STORY, agrees, cases, planned, written
from tests.fake import FakeModel, FakeModels
from tools.registry import TOOLS

PLAIN, INDIRECT = (
    cases((Path(__file__).parent / f"{n}_requests.txt").read_text("utf-8")) for n in ("plain", "indirect")
)
UNTOLD = STORY.but(passages=(), captions={})


def check_calls(made):
    assert bool(made.calls) != bool(made.question)
    for call in (*made.calls, *(call for choice in made.choices for call in choice.calls)):
        assert call.args.keys() <= TOOLS[call.name].tool_call_schema.model_fields.keys()


async def misread(models, requests):
    plans = [(text, expected, await planned(models, text)) for text, expected in requests]
    for _, _, made in plans:
        check_calls(made)
        for call in made.calls:
            TOOLS[call.name].tool_call_schema.model_validate(call.args)
    return {text: written(made.calls) or made.question for text, wanted, made in plans if not agrees(made, wanted)}


async def test_plain_requests_are_read_without_any_model(models):
    assert await misread(models, PLAIN) == {}
    assert (models.loads, models.embedder_loads) == (0, 0)


@pytest.mark.real
async def test_indirect_requests_are_read_with_the_embedder(home):
    assert len(await misread(Models(Settings(profile="small"), home), INDIRECT)) <= len(INDIRECT) // 20


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
async def test_each_commands_example_calls_its_tool(models, command):
    assert [call.name for call in (await planned(models, command.example)).calls] == [command.tool]
    check_calls(await planned(models, f"/{command.name}"))


async def test_help_lists_the_commands_and_an_unknown_one_gets_a_hint(models):
    [call] = (await planned(models, "/help")).calls
    assert all(f"/{command.name}" in call.args["text"] for command in COMMANDS)
    assert "Did you mean /shorter?" in (await planned(models, "/shrter 2")).question


async def test_an_ambiguous_request_has_buttons_that_hold_the_whole_message(models):
    made = await planned(models, "lock 1 and shorten the bridge one")
    assert not made.calls
    assert [written(choice.calls) for choice in made.choices] == [
        f"arrange 1 action=lock; revise {photos} length=shorter" for photos in ("5", "8", "5,8")
    ]
    assert made.choices[0].label.startswith("Photo 5: A wooden bridge")
    typed = await planned(models, f"lock 1 and shorten the bridge one >> {made.choices[1].label}")
    assert typed.calls == made.choices[1].calls


async def test_a_synonym_is_found_by_embedding(models):
    assert agrees(await planned(models, "shorten the chapel bit"), "?")
    models.fake_embedder.same = {"chapel": "church"}
    assert agrees(await planned(models, "shorten the chapel bit"), "revise 2 length=shorter")


async def test_an_unclear_intent_changes_nothing(models):
    made = await planned(models, "zorp the quibbling flange on 3")
    assert made.choices
    assert not made.calls


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "tell_album"),
        ("Our afternoon with my sister Ana", "tell_album wishes=Our afternoon with my sister Ana"),
        ("can you write a short story about these?", "tell_album"),
        ("hello", "tell_album"),
        ("what colour is the door?", "ask_photo 8,9"),
        ("describe these", "caption 8,9"),
        ("This is from 1958", "remember 8,9 date=1958; tell_album wishes=This is from 1958"),
        ("Photo 8 is Ada in yellow", "remember 8 name=Ada; tell_album"),
        ("word " * 3000, "tell_album"),
    ],
    ids=lambda value: value[:30],
)
async def test_a_message_with_photos(models, text, expected):
    assert agrees(await planned(models, text, UNTOLD, PHOTOS[-2:]), expected)
    assert models.embedder_loads == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hi", "answer topic=greeting"),
        ("are my photos private?", "answer topic=privacy"),
        ("A funny story about our trip, please", "tell_album wishes=A funny story about our trip, please"),
        ("Ana is my cousin", "tell_album wishes=Ana is my cousin"),
        ("undo", "undo"),
    ],
)
async def test_words_before_any_photo_are_kept(models, text, expected):
    assert agrees(await planned(models, text, Story()), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We had a long lunch, and Ana was sad to leave.",
            "interview answer=We had a long lunch, and Ana was sad to leave.",
        ),
        ("That's Tom, in 1958", "interview answer=That's Tom, in 1958"),
        ("skip", "interview"),
        ("no idea, sorry", "interview"),
        ("I don't remember", "interview"),
        ("ok that's enough", "interview stop=True"),
        ("stop", "interview stop=True"),
        ("make 2 shorter", "revise 2 length=shorter"),
        ("undo", "undo"),
    ],
)
async def test_in_an_interview(models, text, expected):
    made = await planned(models, text, STORY.but(interviewing="p1"))
    assert agrees(made, expected)
    assert ("answer" in made.calls[0].args) == ("answer=" in expected)


async def test_names_and_quotations_keep_their_spelling(models):
    made = await planned(models, 'renmae Ana to Shortr and call it "Teh Lsat Dya, and undo"')
    assert agrees(made, "revise old=Ana new=Shortr title=Teh Lsat Dya, and undo")


WORDS = sorted(
    {word for text, _ in PLAIN for word in text.split()} | {word for _, x in examples() for word in x.split()}
)
PIECES = st.lists(
    st.sampled_from(WORDS) | st.sampled_from('0 1 2 9 99 , . ? and the not to one " : - /move'.split()), max_size=14
)
TEXTS = st.text() | PIECES.map(" ".join)


@settings(derandomize=True, max_examples=300, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(TEXTS, st.sampled_from([1, 1, 1, 12, 5000]), st.sampled_from([STORY, STORY, UNTOLD, Story()]), st.booleans())
def test_any_text_gets_calls_or_a_question(text, times, story, sent):
    message = (f"{text} " * times)[:MESSAGE_CHARACTERS]
    check_calls(asyncio.run(planned(FAKES, message, story, story.photos[:sent])))


FAKES = FakeModels(FakeModel())


def test_certain_requests_import_no_torch_and_the_commands_import_nothing(tmp_path):
    script = """
import asyncio, pathlib, sys
import agent.planning.commands
assert not {"pydantic", "langchain_core"} & sys.modules.keys()
from backends.models import Models
from planned import PHOTOS, planned
from story.settings import Settings

models = Models(Settings(), pathlib.Path(sys.argv[1]))
for text, sent in [("undo", ()), ("/lock 2", ()), ("hello", ()), ("rename Ana to Eva", ()), ("Our day out", PHOTOS)]:
    assert asyncio.run(planned(models, text, sent=sent)).calls
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, cwd=Path(__file__).parent)
