"""The choice of models. Plain HTTP, so that a key never passes through a message or a Chainlit session."""

import asyncio
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from pydantic import SecretStr

from backends.choose import PRESETS, Trial, list_models, settings_for, try_model
from backends.models import Models
from chat.studio import Studio
from store.settings import has_settings, overrides
from story.base import Frozen, new_id
from story.errors import NotFoundError
from story.settings import ModelChoice, Settings, base_url, clean_key


class Server(Frozen):
    url: str
    key: SecretStr | None = None


class Candidate(Server):
    model: str


class Decision(Frozen):
    trial: str | None = None
    """None chooses this computer."""
    photos_stay_home: bool = True


def router(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/models")
    tried: dict[str, tuple[ModelChoice, Trial]] = {}

    def offer(settings: Settings) -> dict[str, Any]:
        models = Models(settings, studio.home)
        return {"description": models.describe(), "downloads": [asdict(download) for download in models.downloads()]}

    @routes.get("")
    def status() -> dict[str, Any]:
        return {
            "description": studio.models.describe(),
            "chosen": has_settings(studio.home),
            "loading": studio.loading and asdict(studio.loading),
            "notices": studio.notices,
            "overrides": list(overrides()),
            "local": offer(Settings()),
            "presets": [asdict(preset) for preset in PRESETS],
        }

    @routes.post("/list")
    async def names(server: Server) -> list[str]:
        return await list_models(server.url, server.key)

    @routes.post("/try")
    async def attempt(candidate: Candidate) -> dict[str, Any]:
        """Gives what each way of using the model would send where, for the user to read before choosing."""
        choice = ModelChoice(model=candidate.model, url=base_url(candidate.url), key=clean_key(candidate.key))
        trial = await try_model(choice)
        tried.clear()
        tried[trial_id := new_id()] = choice, trial
        at_home, away = [await asyncio.to_thread(offer, settings_for(choice, trial, home)) for home in (True, False)]
        return {**asdict(trial), "trial": trial_id, "at_home": at_home, "away": away}

    @routes.post("/choose", status_code=204)
    async def choose(decision: Decision) -> None:
        if decision.trial is None:
            settings = Settings()
        elif decision.trial in tried:
            settings = settings_for(*tried.pop(decision.trial), decision.photos_stay_home)
        else:
            raise NotFoundError("Try the model again before you choose it.")
        await studio.choose(settings)

    return routes
