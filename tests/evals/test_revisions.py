from evals.revisions import Case, outcome
from story.story import Passage, Story


def story(*texts):
    return Story(passages=tuple(Passage(text=text) for text in texts))


def test_a_revision_counts_only_if_it_did_that_and_only_that():
    case = Case("shorter", "", 1, lambda old, new: len(new) < len(old))
    old = story("A long walk.", "A rest.")
    assert outcome(case, old, story("A walk.", "A rest."), "") == "reached"
    assert outcome(case, old, story("A walk.", "Rest."), "") == "WRONG"
    assert outcome(case, old, story("A very long walk.", "A rest."), "") == "WRONG"
    assert outcome(case, old, old, "I shortened passage 1.") == "WRONG"
    assert outcome(case, old, old, "Passage 1 stays as it was.") == "said so"
