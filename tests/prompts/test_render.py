import pytest
from jinja2 import UndefinedError

from prompts.render import render


def test_a_missing_variable_is_an_error():
    with pytest.raises(UndefinedError):
        render("ask_photo", strong=True)


def test_user_text_is_not_a_template():
    assert "{{ 1 + 1 }}" in render("ask_photo", strong=True, question="{{ 1 + 1 }}").user
