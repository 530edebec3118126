"""Books whose every sentence says where it stands."""

import re


def paragraph(name, chapter, index):
    return f"Here is {name} c{chapter} p{index} now. Then came c{chapter} p{index} {'and a cat ' * 13}again."


def place(text):
    return [(int(chapter), int(index)) for chapter, index in re.findall(r"c(\d+) p(\d+)", text)]


def write_books(folder, names="abcd", chapters=4):
    folder.mkdir(exist_ok=True)
    for name in names:
        blocks = []
        for chapter in range(chapters):
            blocks += [f"Chapter {chapter + 1}", *(paragraph(name, chapter, index) for index in range(9))]
        (folder / f"{name}.txt").write_text("\n\n".join(blocks), "utf-8")
    return folder
