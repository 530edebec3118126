"""`talewright models`: show or choose the models."""

import argparse
import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from getpass import getpass
from pathlib import Path

from pydantic import SecretStr
from rich.filesize import decimal

from backends.choose import PRESETS, Preset, Trial, keeping_the_rest, list_models, settings_for, try_model, try_painter
from backends.models import Models
from backends.opening import open_voice
from cli.output import Output, note, one_line, open_output
from cli.progress import Watcher, watching
from store.home import home_folder
from store.settings import load_settings, overrides, save_settings, saved_settings
from story.errors import ModelError, StoreError, TalewrightError
from story.settings import (
    LOCAL_ROLES,
    LOWEST_CEILING,
    MOST_AT_ONCE,
    ROLES,
    TRAINED_ROLES,
    ModelChoice,
    Settings,
    base_url,
    clean_key,
    on_this_computer,
)
from story.text import listed

_LOCAL = (*LOCAL_ROLES, *TRAINED_ROLES)
_TRAINED_FOR = {
    "own_voice": '"Write it in my voice" uses',
    "scorer": "The continuation score comes from",
    "captioner": "Captions that follow the story come from",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--show", action="store_true", help="print what is in use")
    what.add_argument("--local", action="store_true", help="go back to this computer's models, and forget saved keys")
    what.add_argument("--list", action="store_true", help="list the models at --url")
    what.add_argument("--model", metavar="NAME", help="try and save a model at --url, a hub name or a folder")
    what.add_argument("--painter", metavar="MODEL[@URL]", help="try and save a model that paints pictures, or none")
    parser.add_argument("--url", metavar="ADDRESS", help="an OpenAI-compatible server, such as localhost:11434")
    parser.add_argument("--ask-key", action="store_true", help="read its key from the terminal or standard input")
    parser.add_argument(
        "--role",
        choices=(*ROLES, "painter", *_LOCAL),
        help="change this role only; writer keeps the photos from the model; listener takes dictation;"
        " the last three take a folder from `talewright train`, or --model none",
    )
    parser.add_argument("--profile", choices=("auto", "small", "large"), help="the local models")
    parser.add_argument("--context", type=_tokens(256), metavar="N", help="tokens that the endpoint takes in one call")
    parser.add_argument("--at-once", type=_calls, metavar="N", help="calls that the endpoint is sent together")
    parser.add_argument(
        "--strong", action=argparse.BooleanOptionalAction, help="whether the model follows instructions unaided"
    )
    parser.add_argument(
        "--paid", action=argparse.BooleanOptionalAction, help="whether the endpoint charges, if its address misleads"
    )
    parser.add_argument(
        "--ceiling", type=_tokens(LOWEST_CEILING), metavar="N", help="tokens that one turn may use at paid endpoints"
    )


def run(args: argparse.Namespace) -> int:
    home = home_folder()
    if args.painter is not None:
        _spell_out_painter(args)
    if args.role in TRAINED_ROLES and (args.model or "").casefold() == "none":
        args.local, args.model = True, None
    changes = bool(args.local or args.model is not None or args.profile or args.ceiling or _properties(args))
    _check(args, changes)
    with open_output(args.json) as output:
        if args.list:
            for name in asyncio.run(list_models(args.url, _key(args, home))):
                output.result({"model": name}, name)
            return 0
        if changes:
            _save(home, _from_flags(args, home))
        elif not (args.show or args.json) and sys.stdin.isatty() and sys.stdout.isatty():
            try:
                _save(home, keeping_the_rest(_interview(home), saved_settings(home)))
            except EOFError:
                raise TalewrightError("No choice was made, so nothing changed.") from None
        _show(home, output)
    return 0


def _tokens(least: int) -> Callable[[str], int]:
    def number(given: str) -> int:
        if not given.isdecimal() or int(given) < least:
            raise argparse.ArgumentTypeError(f"{given!r} is not a number of tokens from {least} up")
        return int(given)

    return number


def _calls(given: str) -> int:
    if not given.isdecimal() or not 1 <= int(given) <= MOST_AT_ONCE:
        raise argparse.ArgumentTypeError(f"{given!r} is not a number of calls from 1 to {MOST_AT_ONCE}")
    return int(given)


def _spell_out_painter(args: argparse.Namespace) -> None:
    """It is short for --role painter, with --model and --url or else --local."""
    # A name may start with "@", and a folder may have one anywhere.
    at = -1 if os.path.isdir(args.painter) else args.painter.find("@", 1)  # noqa: PTH112 - never raises
    if args.role not in (None, "painter") or (at > 0 and args.url is not None):
        raise TalewrightError("--painter sets only the painter, and takes one address.")
    args.role = "painter"
    if args.painter.casefold() == "none":
        args.local = True
    else:
        args.model, args.url = (args.painter[:at], args.painter[at + 1 :]) if at > 0 else (args.painter, args.url)


def _properties(args: argparse.Namespace) -> dict[str, object]:
    names = ("context", "strong", "paid", "at_once")
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _check(args: argparse.Namespace, changes: bool) -> None:
    for wrong, cause in (
        (args.url is None and (args.list or args.ask_key), "--list and --ask-key need --url."),
        (args.url is not None and not args.list and args.model is None, "--url needs --model NAME, or --list."),
        (changes and (args.show or args.list), "--show and --list change nothing, so they take no settings."),
        (
            args.role in _LOCAL and args.url is not None,
            f"The {args.role} runs on this computer, so it takes no --url.",
        ),
        (args.role and not changes, "--role needs --model, --local, --context, --at-once, --strong or --paid."),
        (args.context and args.url is None and (args.model or args.local), "--context is for endpoints."),
        (args.at_once and args.url is None and (args.model or args.local), "--at-once is for endpoints."),
        (args.role == "painter" and args.at_once, "A painter paints one picture at a time, so it takes no --at-once."),
        (args.paid is not None and args.url is None and (args.model or args.local), "--paid is for endpoints."),
        (args.role == "painter" and _properties(args).keys() - {"paid"}, "A painter takes no --context or --strong."),
    ):
        if wrong:
            raise TalewrightError(cause)


def _from_flags(args: argparse.Namespace, home: Path) -> Settings:
    # Starting afresh needs no old file, which makes it the way out of a damaged one.
    settings = Settings() if args.local and not args.role else saved_settings(home)
    settings = settings.but(
        profile=args.profile or settings.profile, token_ceiling=args.ceiling or settings.token_ceiling
    )
    roles = (args.role,) if args.role else ROLES
    if args.local:
        return settings.but(**dict.fromkeys(roles))
    if args.model is not None and args.role in _LOCAL:
        settings = settings.but(**{args.role: _choice(args, home)})
        with watching() as show:
            asyncio.run(_try_local(args.role, Models(settings, home), show))
        return settings
    if args.model is not None and args.role == "painter":
        choice = _choice(args, home)
        with watching() as show:
            asyncio.run(try_painter(choice, show))
        return settings.but(painter=choice)
    if args.model is not None:
        choice = _choice(args, home)
        trial = _try(choice)
        if args.role == "vision" and not trial.sees:
            raise ModelError(f"{choice.model} did not recognise the test picture, so nothing changed.")
        if args.role:
            return settings.but(**{args.role: choice})
        chosen = settings_for(choice, trial, photos_stay_home=False)
        return settings.but(vision=chosen.vision, writer=chosen.writer)
    given = _properties(args)
    saved = {
        role: old for role in roles if (old := getattr(settings, role)) and (old.url or given.keys() <= {"strong"})
    }
    if given and not saved:
        raise TalewrightError("No model is saved that this applies to. Give --url and --model too.")
    return settings.but(**{role: old.but(**given) for role, old in saved.items()})


async def _try_local(role: str, models: Models, show: Watcher) -> None:
    from backends.speech.piper import speaking

    if role == "embedder":
        await (await models.embedder(show)).embed(["Make it shorter."])
    elif role == "listener":
        await models.listener(show)
    elif role == "scorer":
        await models.scorer(show)
    elif role in TRAINED_ROLES:
        await models.tuned("own_voice" if role == "own_voice" else "captioner", show)
    else:
        async with speaking(await open_voice(models.voice_choice().model, show)) as speaker:
            await speaker.say("1, 2, 3.")


def _choice(args: argparse.Namespace, home: Path) -> ModelChoice:
    choice = ModelChoice(model=args.model, url=args.url).but(**_properties(args))
    if choice.url:
        return choice.but(key=_key(args, home))
    # Saved in full, so that it is found from any folder.
    path = Path(choice.model)
    if args.role in TRAINED_ROLES and not (path := path.expanduser()).is_dir():
        raise TalewrightError(f"There is no folder {choice.model}. `talewright train` makes one.")
    if args.role == "voice":
        # Not resolved: in the hub's cache, a voice is a link to a file of another name.
        return choice.but(model=str(path.absolute())) if path.is_file() else choice
    return choice.but(model=str(path.resolve())) if path.is_dir() else choice


def _key(args: argparse.Namespace, home: Path) -> SecretStr | None:
    if args.ask_key:
        return clean_key(getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline())
    return _saved_key(home, base_url(args.url))


def _saved_key(home: Path, url: str) -> SecretStr | None:
    with suppress(StoreError):
        saved = saved_settings(home)
        choices = (saved.writer, saved.vision, saved.painter)
        return next((old.key for old in choices if old and old.url == url and old.key), None)
    return None


def _try(choice: ModelChoice) -> Trial:
    with watching() as show:
        trial = asyncio.run(try_model(choice, show))
    verdict = "sees pictures" if trial.sees else "writes, but did not recognise the test picture"
    note(f"{choice.model} {verdict}: {trial.reply}")
    return trial


def _interview(home: Path) -> Settings:
    try:
        note(f"Now: {Models(load_settings(home), home).describe()}")
    except StoreError as error:
        note(str(error))
    places = ["This computer", *(f"{preset.label} ({preset.url})" for preset in PRESETS), "Another server"]
    while True:
        place = _pick("Where should the models run?", places)
        if place == 0:
            return Settings()
        try:
            return _interview_endpoint(home, PRESETS[place - 1] if place <= len(PRESETS) else Preset("", ""))
        except ModelError as error:
            note(str(error))


def _interview_endpoint(home: Path, preset: Preset) -> Settings:
    url = preset.url if preset.needs_key else base_url(_ask("Address", preset.url))
    saved = _saved_key(home, url)
    hint = " (Enter keeps the saved one)" if saved else "" if preset.needs_key else " (Enter for none)"
    key = clean_key(getpass(f"Key{hint}: ")) or saved
    if preset.needs_key and not key:
        raise ModelError(f"{preset.label} needs a key.")
    names = asyncio.run(list_models(url, key))
    choice = ModelChoice(model=names[_pick("Which model?", names)], url=url, key=key)
    trial = _try(choice)
    if not trial.sees:
        return settings_for(choice, trial, photos_stay_home=True)
    ways = [
        "A model that Talewright runs itself, so that the photos stay on this computer",
        f"{choice.model}, which gets downsized copies without metadata",
    ]
    way = _pick("Which model should look at the photos?", ways, default=2 if on_this_computer(url) else 1)
    return settings_for(choice, trial, photos_stay_home=way == 0)


def _pick(question: str, options: Sequence[str], default: int = 1) -> int:
    """The index of the option that the user gives by its number or in full."""
    print(f"\n{question}")
    for number, option in enumerate(options, 1):
        print(f"{number:>4}  {one_line(option)}")
    answers = {option: index for index, option in enumerate(options)} | {str(n + 1): n for n in range(len(options))}
    while (answer := _ask("Number", str(default))) not in answers:
        print(f"Give a number from 1 to {len(options)}.")
    return answers[answer]


def _ask(what: str, default: str) -> str:
    return input(f"{what} [{default}]: " if default else f"{what}: ").strip() or default


def _save(home: Path, settings: Settings) -> None:
    save_settings(home, settings)
    note("Saved.")


def _show(home: Path, output: Output) -> None:
    models = Models(load_settings(home), home)
    summary, downloads, variables = models.describe(), models.downloads(), list(overrides())
    listener, voice, for_speech = models.listener_choice(), models.voice_choice(), models.speech_downloads()
    lines = [summary, f"{listener.model} takes dictation and {voice.model} reads aloud, both on this computer."]
    for download in downloads + for_speech:
        size = f" ({decimal(download.size)})" if download.size else ""
        lines.append(f"{download.model}{size} will be downloaded when it is first needed.")
    settings = models.settings
    trained = {role: getattr(settings, role) for role in TRAINED_ROLES}
    lines += [f"{_TRAINED_FOR[role]} {one.model} (--role {role})." for role, one in trained.items() if one]
    if paid := list(settings.paid()):
        lines.append(f"Taken to be paid: {listed(paid)}. A turn's ceiling is {settings.token_ceiling:,} tokens.")
    if variables:
        lines.append(f"The environment overrides what is saved: {', '.join(variables)}.")
    choices = (*models.choices(), settings.painter, models.embedder_choice(), listener, voice, *trained.values())
    roles: dict[str, object] = {
        role: choice and choice.model_dump(exclude={"key"}) | {"has_key": bool(choice.key), "paid": choice.charges}
        for role, choice in zip((*ROLES, "painter", *_LOCAL), choices, strict=True)
    }
    record = {
        "profile": settings.profile,
        **roles,
        "token_ceiling": settings.token_ceiling,
        "description": summary,
        "downloads": [{"model": download.model, "bytes": download.size} for download in downloads],
        "speech_downloads": [{"model": download.model, "bytes": download.size} for download in for_speech],
        "overrides": variables,
    }
    output.result(record, "\n".join(lines), wrap=True)
