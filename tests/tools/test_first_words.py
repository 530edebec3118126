from PIL import Image

from story.events import Drafting
from tests.fake import FakeModel, FakeModels
from tests.talk import Talk

FIRST = " came to the old bridge."


async def told(store, folder, photos, first=FIRST, **abilities):
    fake = FakeModel(**abilities)
    fake.absent = {"zeppelin"}
    fake.script["passage"] = [first]
    paths = [folder / f"{index}.png" for index in range(photos)]
    for index, path in enumerate(paths):
        Image.effect_mandelbrot((64, 48), (-2, -1, index / 4, 1), 30).save(path)
    talk = Talk(store, FakeModels(fake))
    await talk.say("A walk with my sister Ana", *paths)
    seen = {request.picture.key for request in fake.requests[: fake.requests.index(fake.asked("passage")[0])]}
    return talk, fake, len(seen)


async def test_the_first_sentence_comes_after_one_photo_and_stays(store, tmp_path):
    talk, fake, seen = await told(store, tmp_path, 5, batching=True)
    assert seen == 1
    opening, *rest = fake.asked("passage")
    assert opening.enough(FIRST)
    assert f"{FIRST} It was" in talk.texts[0]
    assert rest[0].primer == opening.primer + FIRST
    assert len(talk.texts) == 5
    assert any(check.claim.endswith("bridge") for check in talk.story.passages[0].checks)
    assert opening.primer + FIRST in [event.text for event in talk.events if isinstance(event, Drafting)]


async def test_it_is_checked_like_any_other(store, tmp_path):
    talk, _, _ = await told(store, tmp_path, 5, " saw a zeppelin.", batching=True)
    assert "zeppelin" not in talk.text
    assert len(talk.texts) == 5


async def test_a_model_that_is_not_read_in_turn_sees_all_the_photos_first(store, tmp_path):
    _, _, seen = await told(store, tmp_path, 5, batching=False)
    assert seen == 5
