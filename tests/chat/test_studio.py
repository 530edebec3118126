import gc
import weakref

from chat.studio import Studio
from story.settings import Settings


async def test_models_that_are_replaced_are_freed_although_an_import_froze_them(tmp_path, monkeypatch):
    monkeypatch.setattr(Studio, "preload", lambda _: None)
    studio = Studio(tmp_path)
    old = weakref.ref(studio.models)
    gc.freeze()
    await studio.choose(Settings(profile="large"))
    studio.close()
    gc.collect()
    assert old() is None
