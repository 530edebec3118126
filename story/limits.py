"""The stated limits. Past one, the answer is a quick refusal that names it."""

PHOTO_BYTES = 100 * 1000 * 1000
PHOTO_PIXELS = 250 * 1000 * 1000
PHOTOS_A_MESSAGE = 200
PHOTOS_A_CONVERSATION = 1000
MESSAGE_CHARACTERS = 50_000
MANUSCRIPT_CHARACTERS = 1_000_000
DOCX_BYTES = 50 * 1000 * 1000
"""Unpacked."""
BOOK_BYTES = 10 * 1000 * 1000
"""Of a book's text."""
EPUB_BYTES = 50 * 1000 * 1000
"""Of an EPUB's pages, unpacked. Its pictures are never read."""
DOCUMENT_TAGS = 1_000_000
"""Of a Word file or an EPUB. It is their number, more than their size, that takes time and memory."""
MARKDOWN_MARKS = 250_000
"""Of a text file. Each may open a link or an emphasis, and costs a search for its end."""
WORDS_A_CHAPTER = 7500
CHARACTERS = 12

PHOTOS_TOLD_SINGLY = 12
"""No refusal: in a larger album, photos share passages."""
