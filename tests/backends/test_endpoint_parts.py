import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backends.endpoint.answer import Answer
from backends.endpoint.messages import count_tokens
from backends.endpoint.survey import stated_parameters


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("qwen3:0.6b", 0.6e9),
        ("SmolLM2-360M-Instruct-Q8_0.gguf", 360e6),
        ("Qwen3-30B-A3B", 30e9),
        ("Mixtral-8x7B", 56e9),
        ("Qwen2.5-7B-Instruct-1M", 7e9),
        ("glm-chat-1m", None),
        ("llama3.2-4bit", None),
        ("gpt-4o-mini", None),
    ],
)
def test_the_size_in_a_name(name, size):
    assert stated_parameters(name) == size


WORDS = st.text("ab <>/.\n", max_size=12)


@settings(derandomize=True, max_examples=60)
@given(WORDS, WORDS)
def test_no_point_of_a_stream_shows_reasoning(thought, story):
    raw = f"<think>Z{thought}</think>We {story}"
    for end in range(len(raw) + 1):
        assert f"We {story}".startswith(Answer(raw=raw[:end]).text)


@settings(derandomize=True, max_examples=60)
@given(st.text(st.characters(min_codepoint=128, codec="utf-8")))
def test_other_scripts_count_a_token_a_byte(text):
    assert count_tokens(text) == len(text.encode())
