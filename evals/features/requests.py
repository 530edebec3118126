"""The messages that are timed, the same in both places, each under the name of its row."""

BRIEF = "A day out with my brother Theo"

OF_THE_ALBUM = {
    "Revise: shorter": "make passage 1 shorter",
    "Revise: longer": "make passage 2 longer",
    "Revise: a number of words": "make passage 3 100 words",
    "Revise: rewrite": "rewrite passage 1",
    "Revise: tone": "make passage 2 funnier",
    "Revise: audience": "rewrite passage 3 for a five-year-old",
    "Revise: add a statement": "add that we were hungry to passage 1",
    "Revise: add a thing": "add a kite to passage 2",
    "Revise: correct": "in photo 2 that's a balloon, not a kite",
    "Revise: take a thing out": "take the balloon out of passage 2",
    "Revise: rename": "change Theo to Malik",
    "Revise: tense": "use the present tense",
    "Revise: person": "tell it in the third person",
    "Undo": "undo",
    "Suggestions": "/suggest",
}
"""In this order, after the album is told. They need three passages."""

FICTION = {"A fiction of 300 words": "Write me a story of about 300 words about a fox who is afraid of the dark."}

WITHOUT_A_MODEL = {"Undo": "undo", "Rename": "change Theo to Malik", "Shorten": "make passage 2 shorter"}

ONLY_TAKE_IN = "/help"
"""Photos that come with it are saved and not told."""

REPLY_SHOWN = 70
"""So many characters of a reply go into its row, to show what the time was spent on."""
