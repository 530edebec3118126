"""An endpoint's model behind the common interface."""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import httpx2
import openai

from backends.base import Abilities, OnText, Picture, Reply, Request, Verdict
from backends.endpoint.answer import Answer
from backends.endpoint.client import Client
from backends.endpoint.dialect import Dialect, blamed
from backends.endpoint.flaws import cut_to, flaw, prose
from backends.endpoint.gate import FEW, MANY, Gate
from backends.endpoint.messages import count_tokens, data_url, messages, prompt_tokens
from backends.endpoint.server import OverloadError, Server, complaint
from backends.endpoint.survey import SAFE_CONTEXT, Survey, loaded_context, stated_parameters, survey
from backends.open_files import allow_many_files
from story.errors import ModelError, UnansweredError
from story.settings import ModelChoice

CALL_SECONDS = 900.0
THINKING_TOKENS = 4096
_ATTEMPTS = 10
"""Enough to learn each thing in a dialect once."""
_STRONG_PARAMETERS = 2.9e9
_ALTERNATIVES = 5
"""The most that every server gives."""
_VERDICT_TOKENS = 8
_PICTURES_KEPT = 400
"""Encoded, at some 150 kB each. A telling shows each of its photos several times."""
_PICTURE_SECONDS = 120
"""So that a deleted photo does not stay in memory."""
_LETTERS_A_TOKEN = 10
"""More than any prose has: a reply longer than this allows comes from a server that ignores the cap."""
_NO_PICTURES = r"(image|vision).*support|support.*(image|vision)|multi.?modal|image input|variant .image_url"
_NO_TOOLS = r"tool|function|jinja"
_GREETING = "Reply with one word: ready."


async def connect(choice: ModelChoice) -> "EndpointModel":
    """Asks the server about the model, and makes one small call to prove the key and learn the dialect."""
    assert choice.url
    if (choice.at_once or 0) > MANY:
        allow_many_files()
    server = Server(choice.url, choice.key)
    told = await survey(server, choice.model)
    model = EndpointModel(choice, server, told)
    await model.greet()
    # Only now is the model loaded. Ollama would cut a longer prompt in silence, whatever size the user gave.
    if told.ollama and (context := await loaded_context(server, choice.model)):
        model.hold_to(min(context, choice.context or context))
    return model


class EndpointModel:
    def __init__(self, choice: ModelChoice, server: Server, told: Survey) -> None:
        self.name = choice.model
        self._server = server
        self._client = Client.at(server, choice.model)
        self._dialect = Dialect(llama=told.llama)
        self._primer_gap = told.primer_gap or ""
        self._has_slots = bool(told.slots)
        self._gate = Gate.of(server.url)
        self._at_once = choice.at_once or min(told.slots or (FEW if told.queues else MANY), MANY)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._alone = asyncio.Lock()
        self._took_tools = False
        self._encoded: dict[object, str] = {}
        self._known_context = choice.context or told.context
        if not self._known_context and urlsplit(server.url).hostname == "api.openai.com":
            self._known_context = (self._client.profile or {}).get("max_input_tokens")
        parameters = told.parameters or stated_parameters(choice.model) or _STRONG_PARAMETERS
        strong = parameters >= _STRONG_PARAMETERS if choice.strong is None else choice.strong
        self.abilities = Abilities(
            context=self._known_context or SAFE_CONTEXT,
            images=told.images is not False,
            priming=told.primer_gap is not None,
            tool_calls=strong,
            strong=strong,
        )

    def hold_to(self, context: int) -> None:
        self._known_context = context
        self.abilities = replace(self.abilities, context=context)

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def room(self, request: Request) -> int:
        return self.abilities.context - prompt_tokens(request) - request.max_tokens

    async def greet(self) -> None:
        # Long enough to reach the end of reasoning whose start is unmarked. llama-server sets reasoning apart.
        request = Request(_GREETING, max_tokens=8 if self._dialect.llama else min(1024, self.abilities.context // 2))
        async with self._gate.place(self._at_once):
            answer = await self._ask(request, None, _ALTERNATIVES, lambda _: None)
        self.abilities = replace(self.abilities, probabilities=answer.likelihood is not None)

    async def write(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        self._check(requests)
        # Only a weak model's candidates are ranked by likelihood, and asking for it slows a server down.
        alternatives = int(self.abilities.probabilities and not self.abilities.strong)
        answers = await self._ask_all(requests, alternatives, on_text or (lambda *_: None))
        return [
            Reply(prose(request, one), one.finish == "length", one.likelihood, *_usage(request, one), (*one.calls,))
            for request, one in zip(requests, answers, strict=True)
        ]

    async def judge(self, questions: Sequence[Request]) -> list[Verdict]:
        self._check(questions)
        # The caller's cap may be 1, which leaves a server without probabilities no room for "**Yes**".
        asked = [replace(question, max_tokens=_VERDICT_TOKENS, temperature=0, enough=None) for question in questions]
        answers = await self._ask_all(asked, _ALTERNATIVES, lambda *_: None)
        return [Verdict(answer.yes, *_usage(request, answer)) for request, answer in zip(asked, answers, strict=True)]

    async def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reply]:
        raise ModelError(f"{self.name} cannot give the likelihood of a text that it did not write.")

    def _check(self, requests: Sequence[Request]) -> None:
        for request in requests:
            if request.picture and not self.abilities.images:
                raise self._blind()
            if request.primer and not self.abilities.priming:
                raise ModelError(f"{self.name} cannot continue a reply that was started for it.")
            if self.room(request) < 0:
                raise ModelError(
                    f"The request does not fit the {self.abilities.context} tokens of {self.name}. "
                    "If the server takes more, say so with: talewright models --context N"
                )

    async def _ask_all(self, requests: Sequence[Request], alternatives: int, on_text: OnText) -> list[Answer]:
        pictures = {request.picture.key: request.picture for request in requests if request.picture}
        encoded = await asyncio.gather(*map(self._url_of, pictures.values()))
        urls = dict(zip(pictures, encoded, strict=True))
        # A llama-server slot keeps the picture that it read last. Asked at once, every slot would read it.
        turns = {key: self._turns.setdefault(key, asyncio.Lock()) for key in pictures}

        async def ask(index: int, request: Request) -> Answer:
            url = urls[request.picture.key] if request.picture else None
            turn = turns[request.picture.key] if request.picture and self._has_slots else nullcontext()
            call = partial(self._sound, request, url, alternatives, partial(on_text, index))
            async with turn, self._gate.place(self._at_once) as limit:
                try:
                    return await call()
                except OverloadError:
                    if limit <= FEW or not (len(requests) > FEW or self._gate.crowded):
                        raise
                    self._gate.narrow()
            async with turn, self._gate.place(self._at_once):
                return await call()

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(ask(index, request)) for index, request in enumerate(requests)]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    async def _url_of(self, picture: Picture) -> str:
        if not (url := self._encoded.pop(picture.own_key, None)):
            url = await asyncio.to_thread(data_url, picture)
            asyncio.get_running_loop().call_later(_PICTURE_SECONDS, self._encoded.pop, picture.own_key, "")
        self._encoded[picture.own_key] = url
        if len(self._encoded) > _PICTURES_KEPT:
            del self._encoded[next(iter(self._encoded))]
        return url

    async def _sound(self, request: Request, url: str | None, alternatives: int, show: Callable[[str], None]) -> Answer:
        for seed in (request.seed, request.seed + 1):
            answer = await self._ask(replace(request, seed=seed), url, alternatives, show)
            if not (wrong := flaw(request, answer)):
                return answer
        raise self._unanswered(request, self._server.quote(wrong))

    def _unanswered(self, request: Request, how: str) -> UnansweredError:
        return UnansweredError(f"{self.name} {how}", request.picture.key if request.picture else "")

    async def _ask(self, request: Request, url: str | None, alternatives: int, show: Callable[[str], None]) -> Answer:
        """Tries again whenever an attempt has taught us something, and once more after a stream that broke."""
        may_break, read_before = True, None
        for _ in range(_ATTEMPTS):
            used = self._dialect
            spare = max(0, min(THINKING_TOKENS, self.room(request))) if self._known_context else THINKING_TOKENS
            options = used.options(request, spare, alternatives)
            try:
                answer = await self._stream(request, url, used, options, show)
            except openai.APIConnectionError as error:
                raise self._server.unreachable(error) from None
            except openai.APIError as error:
                self._learn_or_raise(error, request, used, options)
                continue
            if answer.finish is None:
                if not may_break:
                    raise ModelError(f"The reply of {self.name} at {self._server.url} broke off before its end.")
                may_break = False
            elif read := cut_to(request, answer):
                # A server that leaves cached tokens out of its count gives another number the second time.
                if read == read_before:
                    raise ModelError(
                        f"{self._server.url} cut the prompt to {read} tokens. Enlarge the context of {self.name} "
                        f"on the server, or give its size with: talewright models --context {read}"
                    )
                read_before = read
            elif self._usable(request, answer, used):
                self._took_tools |= bool(request.tools)
                return answer
        raise ModelError(f"{self.name} gave no usable reply in {_ATTEMPTS} attempts.")

    async def _stream(
        self, request: Request, url: str | None, used: Dialect, options: dict[str, Any], show: Callable[[str], None]
    ) -> Answer:
        answer = Answer(request.primer, used.opens_thinking and not request.primer)
        turns = messages(request, url, self._primer_gap, "system" not in used.refused)
        shown = ""

        def stop() -> bool:
            nonlocal shown
            if (text := answer.text) != shown:
                show(shown := text)
            if answer.finish:
                return False
            if text and request.enough and request.enough(text):
                answer.finish = "stop"
            elif (
                len(text) + sum(len(name + arguments) for name, arguments in answer.calls)
                > _LETTERS_A_TOKEN * request.max_tokens
            ):
                answer.finish = "length"
            return answer.finish is not None

        try:
            async with self._alone if used.one_at_a_time else nullcontext(), asyncio.timeout(CALL_SECONDS):
                await self._client.fill(answer, turns, options, stop)
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise self._server.unreachable(error) from None
        except httpx2.HTTPError:
            return answer
        except (ValueError, TypeError, AttributeError, KeyError):
            raise ModelError(f"{self._server.url} sent a reply that is not in the OpenAI format.") from None
        stop()
        return answer

    def _usable(self, request: Request, answer: Answer, used: Dialect) -> bool:
        if answer.refusal or answer.finish == "content_filter":
            said = self._server.quote(answer.refusal) or "its content filter stopped the reply."
            raise self._unanswered(request, f"declined: {said}")
        if answer.finish in ("error", "abort", "insufficient_system_resource"):
            raise ModelError(f"The server gave up on the reply of {self.name} ({answer.finish}).")
        starved = answer.finish == "length" and not (answer.text.strip() or answer.primer or answer.calls)
        if answer.thought or starved:
            opens = self._dialect.opens_thinking or answer.closed_unopened
            self._dialect = replace(self._dialect, thinks=True, opens_thinking=opens)
            if answer.finish == "length" and not used.thinks:
                return False
        if starved:
            raise self._starved()
        return True

    def _learn_or_raise(self, error: openai.APIError, request: Request, used: Dialect, sent: dict[str, Any]) -> None:
        status = error.status_code if isinstance(error, openai.APIStatusError) else None
        said = complaint(error.body)
        # OpenAI forbids log-probabilities for some models with a 403.
        if status not in (None, 400, 403, 413, 415, 422, 500, 501):
            wait = error.response.headers.get("Retry-After", "") if isinstance(error, openai.APIStatusError) else ""
            raise self._server.refused(status, error.body, wait) from None
        if "Context size has been exceeded" in said and not used.one_at_a_time:
            # The slots of llama-server can share one context: requests that fit alone may not fit together.
            self._dialect = replace(self._dialect, one_at_a_time=True)
        elif re.search(r"context.(size|length|window)|prompt is too long|too many tokens", said, re.IGNORECASE):
            raise ModelError(
                f"The request does not fit the context of {self.name}: {self._server.quote(said)} "
                "Enlarge it on the server, or give its size with: talewright models --context N"
            ) from None
        elif "output limit was reached" in said:
            if used.thinks:
                raise self._starved() from None
            self._dialect = replace(self._dialect, thinks=True)
        elif options := blamed(said, {*sent, *({"system"} - used.refused if request.system else ())}):
            # Only reasoning models ask for the cap's new name. With reasoning off, some take tools and the rest.
            thinks = self._dialect.thinks or "max_completion_tokens" in said
            self._dialect = replace(self._dialect.without(*options), thinks=thinks)
        elif request.picture and re.search(_NO_PICTURES, said, re.IGNORECASE):
            raise self._blind() from None
        else:
            # Everybody on a server shares this model, so one message that it dislikes must not decide.
            if request.tools and not self._took_tools and (status == 501 or re.search(_NO_TOOLS, said, re.IGNORECASE)):
                self.abilities = replace(self.abilities, tool_calls=False)
            raise self._server.refused(status, error.body) from None

    def _blind(self) -> ModelError:
        return ModelError(f"{self.name} reads text only, so it cannot look at photos. Choose a vision model.")

    def _starved(self) -> ModelError:
        return ModelError(f"{self.name} spent all its tokens on reasoning. Choose a model that reasons less.")


def _usage(request: Request, answer: Answer) -> tuple[int, int]:
    """The server's count. A reply that we stopped has none, and gets an estimate."""
    return answer.usage or (prompt_tokens(request), answer.chunks)
