import pytest

from story.story import Brief, Person
from tools.writing.openings import opening_of


@pytest.mark.parametrize("who", ["my sister Ana and I", "Ana and I", "we"])
def test_a_rewrite_keeps_who_opened_the_passage(who):
    brief = Brief(people=(Person(name="Ana", relation="sister", along=True),))
    opening = f"That afternoon in Arezzo, {who}"
    assert opening_of(f"{opening} stopped under a tree.", brief) == opening
