import unicodedata

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cli.output import one_line
from cli.render import as_markdown, as_text
from story.photo import Photo
from story.story import Passage, Story

MARKUP = st.text('\\`*_[]()<>!#|~&;:-+=."1a \t', min_size=1).filter(str.strip)


def story_of(title, name, text):
    photo = Photo(id="p", name=name, width=1, height=1)
    return Story(title=title, photos=(photo,), passages=(Passage(photos=("p",), text=text),))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(MARKUP, MARKUP, st.lists(MARKUP, min_size=1, max_size=3))
@example("<script>", "IMG_1_2.jpg", ["![x](http://localhost/x.png)", "1958. A good year &amp; more", "---"])
def test_markdown_shows_every_text_as_it_is(title, name, lines):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    blocks = parser.parse(as_markdown(story_of(title, name, "\n".join(lines))))
    assert [block.tag for block in blocks if block.nesting == 1] == ["h1"] + ["p"] * (1 + len(lines))
    inline = [block.children for block in blocks if block.type == "inline"]
    assert [part.type for parts in inline for part in parts if part.type != "text"] == ["em_open", "em_close"]
    assert ["".join(part.content for part in parts) for parts in inline] == list(map(one_line, [title, name, *lines]))


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["Cc", "Ll"])))
@example("\x1b]0;title\x07\x9b2J\r\u202e")
def test_plain_text_has_no_control_character(text):
    shown = as_text(story_of(text, text, text))
    assert {char for char in shown if unicodedata.category(char) == "Cc" or char == "\u202e"} <= {"\n", "\t"}
