"""A suitable picture for each thing that is to be imagined, or none."""

from collections.abc import Sequence, Set

from tools.bench import Bench
from tools.pictures.keeping import trying_pictures
from tools.pictures.painting import Painted
from tools.pictures.retrieving import Retrieved
from tools.pictures.wants import Found, Want
from tools.suitability.pictures import suitable

__all__ = ["Found", "Want", "find_pictures", "has_pictures"]


def has_pictures(bench: Bench) -> bool:
    return "pictures" not in bench.without and (bench.can_paint or not bench.store.library.is_empty())


async def find_pictures(bench: Bench, wants: Sequence[Want], avoid: Set[str]) -> list[Found | None]:
    """The conversation holds each that is found. No picture comes twice, and none whose id is in `avoid`."""
    if not has_pictures(bench):
        return [None] * len(wants)
    source = Painted(bench) if bench.can_paint else Retrieved(bench)
    found: dict[int, Found] = {}
    tried = set(avoid)
    async with trying_pictures(bench) as held:
        for _ in range(source.TRIES):
            waiting = [index for index in range(len(wants)) if index not in found]
            offers = {}
            for index, offer in zip(waiting, await source.offer([wants[i] for i in waiting], tried), strict=True):
                if offer and offer.photo.id not in tried:
                    offers[index] = offer
                    tried.add(offer.photo.id)
            verdicts = await suitable(bench, [offer.photo for offer in offers.values()]) if offers else []
            found |= {index: offers[index] for index, passed in zip(offers, verdicts, strict=True) if passed}
            if len(found) == len(wants):
                break
        held |= {one.photo.id for one in found.values()}
    return [found.get(index) for index in range(len(wants))]
