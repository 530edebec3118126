"""The choice of models. Plain HTTP, so that a key never passes through a message or a Chainlit session."""

import asyncio
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Depends
from pydantic import SecretStr

from backends.choose import PRESETS, Trial, keeping_the_rest, list_models, settings_for, try_model, try_painter
from backends.models import Models
from chat.studio import Studio
from chat.visitor import explained, has_account, placed, visitor
from store.settings import has_settings, overrides, saved_settings
from story.base import Frozen, new_id
from story.errors import NotFoundError
from story.settings import ModelChoice, Settings, base_url, clean_key


class Server(Frozen):
    url: str
    key: SecretStr | None = None


class Candidate(Server):
    model: str
    painter: bool = False


class Decision(Frozen):
    trial: str | None = None
    """None chooses this computer, or no painter."""
    photos_stay_home: bool = True
    painter: bool = False


def router(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/models")
    routes.get("")(lambda: _status(studio))
    routes.include_router(_chooser(studio))
    return routes


def _status(studio: Studio) -> dict[str, Any]:
    in_use = {
        "description": placed(studio.models.describe()),
        "loading": (step := studio.loading) and asdict(step) | {"label": placed(step.label)},
        "notices": [explained(notice) for notice in studio.notices],
    }
    if has_account():
        return in_use | {"account": visitor.get()}
    return in_use | {
        "chosen": has_settings(studio.home),
        "overrides": list(overrides()),
        "local": _offer(studio, Settings()),
        "painter": (painter := studio.models.settings.painter) and painter.model,
        "presets": [asdict(preset) for preset in PRESETS],
    }


def _offer(studio: Studio, settings: Settings) -> dict[str, Any]:
    description = Models(keeping_the_rest(settings, studio.models.settings), studio.home).describe()
    downloads = Models(settings, studio.home).downloads()
    return {"description": description, "downloads": [asdict(download) for download in downloads]}


def _only_at_home() -> None:
    if has_account():
        raise NotFoundError("The models are chosen by whoever runs this server.")


def _chooser(studio: Studio) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(_only_at_home)])
    tried: dict[str, tuple[ModelChoice, Trial | None]] = {}
    """A painter has no trial to show: it painted, or it failed."""

    @routes.post("/list")
    async def names(server: Server) -> list[str]:
        return await list_models(server.url, server.key)

    @routes.post("/try")
    async def attempt(candidate: Candidate) -> dict[str, Any]:
        """Gives what each way of using the model would send where, for the user to read before choosing."""
        choice = ModelChoice(model=candidate.model, url=base_url(candidate.url), key=clean_key(candidate.key))
        if candidate.painter:
            await try_painter(choice)
        trial = None if candidate.painter else await try_model(choice)
        tried.clear()
        tried[trial_id := new_id()] = choice, trial
        if not trial:
            painting = Models(studio.models.settings.but(painter=choice), studio.home)
            return {"trial": trial_id, "description": painting.describe()}
        ways = [settings_for(choice, trial, home) for home in (True, False)]
        at_home, away = [await asyncio.to_thread(_offer, studio, way) for way in ways]
        return {**asdict(trial), "trial": trial_id, "at_home": at_home, "away": away}

    @routes.post("/choose", status_code=204)
    async def choose(decision: Decision) -> None:
        choice, trial = tried.pop(decision.trial or "", (None, None))
        if decision.trial is not None and (not choice or decision.painter == bool(trial)):
            raise NotFoundError("Try the model again before you choose it.")
        saved = saved_settings(studio.home)
        if decision.painter:
            await studio.choose(saved.but(painter=choice))
        else:
            chosen = settings_for(choice, trial, decision.photos_stay_home) if choice and trial else Settings()
            await studio.choose(keeping_the_rest(chosen, saved))

    return routes
