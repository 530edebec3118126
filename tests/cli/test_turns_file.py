import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.turns_file import read_turns
from story.errors import TalewrightError


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("turns") / "turns.jsonl"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    texts=st.lists(
        st.text(st.characters(codec="utf-8") | st.sampled_from("\u2028\x85\n")).filter(str.strip), min_size=1
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n", "\r\n \r\n"]),
)
def test_texts_come_through_however_the_file_was_saved(path, texts, encoding, ending):
    lines = [json.dumps({"text": text}, ensure_ascii=False) + ending for text in texts]
    path.write_bytes("".join(lines).encode(encoding))
    assert [(message.text, message.seed) for message in read_turns(path, 7)] == [(text, 7) for text in texts]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b'{"text": "hi"', "not valid JSON"),
        (b'{"text": "\\ud800"}', "not valid JSON"),
        (b'"hi"', "expected {"),
        (b'{"text": 3}', 'see "text"'),
        (b'{"attach": "a.jpg"}', 'see "attach"'),
        (b'{"text": "hi", "attachments": []}', 'see "attachments"'),
        (b'{"text": " "}', "neither text nor attachments"),
        (b'{"attach": ["missing.jpg", ""]}', "'missing.jpg', ''"),
        (b'{"text": "%s"}' % (b"a" * 50_001), "50,000"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(path, line, fault):
    path.write_bytes(b'{"text": "fine"}\n\n' + line)
    with pytest.raises(TalewrightError, match="line 3: ") as raised:
        read_turns(path)
    assert fault in str(raised.value)


def test_many_faults_are_named_at_once_up_to_a_point(path):
    path.write_bytes(b"oops\n" * 25)
    with pytest.raises(TalewrightError, match=r"line 1: .*line 10: [^;]*; and 15 more"):
        read_turns(path)


def test_an_empty_file_is_refused(path):
    path.write_bytes(b"\xef\xbb\xbf\r\n")
    with pytest.raises(TalewrightError, match="no turns"):
        read_turns(path)
