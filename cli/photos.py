"""`talewright photos`: how each file is read."""

import argparse

from cli import arguments
from cli.output import complain, open_output
from photos.intake import read_uploads
from story.order import in_story_order
from story.photo import Photo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=arguments.upload, metavar="PATH", help="photos, folders or ZIPs")


def run(args: argparse.Namespace) -> int:
    with open_output(args.json) as output:
        intake = read_uploads(args.paths)
        names = [photo.name for photo in intake.photos] + [file.name for file in intake.rejected]
        width = min(max(map(len, names)), 40)
        for photo in in_story_order(intake.photos):
            output.result(_record(photo), f"{photo.name:{width}}  {_summary(photo)}")
        for file in intake.rejected:
            output.result({"file": file.name, "error": file.cause}, f"{file.name:{width}}  left out: {file.cause}")
    if intake.rejected:
        complain(f"{len(intake.rejected)} of {len(names)} files could not be used.")
    return 1 if intake.rejected else 0


def _record(photo: Photo) -> dict[str, object]:
    return {
        "file": photo.name,
        "width": photo.width,
        "height": photo.height,
        "taken": _taken(photo),
        "taken_from": photo.taken_from,
        "latitude": photo.latitude,
        "longitude": photo.longitude,
        "place": photo.place,
        "country": photo.country,
    }


def _taken(photo: Photo) -> str | None:
    if photo.taken is None:
        return None
    return photo.taken.date().isoformat() if photo.day_only else photo.taken.isoformat()


def _summary(photo: Photo) -> str:
    when = (_taken(photo) or "undated").replace("T", " ")
    if photo.taken_from in ("name", "gps"):
        when += " (from the name)" if photo.taken_from == "name" else " (from GPS)"
    where = ", ".join(filter(None, [photo.place, photo.country]))
    if photo.latitude is not None:
        where += f" ({photo.latitude:.4f}, {photo.longitude:.4f})"
    return f"{f'{photo.width}x{photo.height}':>11}  {when}  {where.strip()}".rstrip()
