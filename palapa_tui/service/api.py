"""The REST server's routes. A request is a conversation of its own, and nobody can be asked to approve."""

import asyncio
import string
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import asdict
from typing import Literal
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from agent.errors import ModelError
from agent.events import Done, Error, Event
from agent.mcp.servers import McpServers
from agent.messages import Message
from agent.providers.servers import check_model
from agent.safety.approval import deny_unattended
from netops.errors import InputError
from netops.job import Job
from netops.operations.findings import FINDINGS
from palapa_tui.config.sections import ApiSettings
from palapa_tui.conversation.conversation import Conversation
from palapa_tui.conversation.json_events import json_lines
from palapa_tui.conversation.sessions import named_model
from palapa_tui.runtime import USER_ERRORS, Runtime, own_fault
from palapa_tui.service.access import AccessCheck, refusal

# Limit: REST body (bytes). Status 413.
MAX_BODY_BYTES = 1_000_000
# Limit: Messages in a REST request. Status 422.
MAX_MESSAGES = 1000
_LONGEST_HEADER = 1000
_DEVICE_FIELDS = ("name", "host", "port", "platform", "site", "role", "tags")


class _ChatMessage(BaseModel):
    role: Literal["system", "user", "assistant", "tool"]
    content: str | None = None


class _ChatRequest(BaseModel):
    messages: list[_ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)


def build_app(runtime: Runtime, settings: ApiSettings, mcp: McpServers) -> Starlette:
    api = _Api(runtime, settings, mcp)
    routes = [Route("/chat", api.chat, methods=["POST"]), Route("/health", api.health)]
    routes += [Route("/skills", api.skills), Route("/devices", api.devices)]
    routes += [Route("/findings", api.findings), Route("/metrics", api.metrics)]
    handlers = dict.fromkeys((HTTPException, *USER_ERRORS), _explain)
    return Starlette(routes=routes, middleware=[Middleware(AccessCheck, settings)], exception_handlers=handlers)


class _Api:
    def __init__(self, runtime: Runtime, settings: ApiSettings, mcp: McpServers) -> None:
        self._runtime = runtime
        self._mcp = mcp
        self._turns = asyncio.Semaphore(settings.max_turns)
        self._scraping = asyncio.Lock()

    async def chat(self, request: Request) -> ASGIApp:
        messages = await _messages(request)

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            if self._turns.locked():
                await refusal(429, "Too many turns are running (api.max_turns). Try again later.")(scope, receive, send)
                return
            async with self._turns:
                lines: asyncio.Queue[str | None] = asyncio.Queue()
                # A task of its own, so that a disconnect cancels the turn once and lets it tidy up.
                turn = asyncio.create_task(self._turn(messages, lines))
                try:
                    await StreamingResponse(_drained(lines), media_type="text/event-stream")(scope, receive, send)
                finally:
                    turn.cancel()
                    await asyncio.wait([turn])

        return respond

    async def _turn(self, messages: list[_ChatMessage], lines: asyncio.Queue[str | None]) -> None:
        def send(event: Event) -> None:
            lines.put_nowait("".join(f"data: {line}\n\n" for line in json_lines(event)))

        # A client's own instructions go with the question: the system prompt is Palapa's.
        context = "\n".join(each.content for each in messages if each.role == "system" and each.content)
        earlier = [Message(m.role, m.content) for m in messages[:-1] if m.role in ("user", "assistant") and m.content]
        done = Done(1)
        try:
            conversation = Conversation(self._runtime, deny_unattended, "api", self._mcp)
            with suppress(*USER_ERRORS):  # a broken inventory is the turn's own error
                await asyncio.to_thread(self._runtime.reload_inventory)
            async with (
                aclosing(conversation),
                aclosing(conversation.ask(messages[-1].content or "", earlier, context)) as events,
            ):
                async for event in events:
                    if isinstance(event, Done):
                        done = event  # kept back: a client that hangs up on it would cancel the closing of the tools
                    else:
                        send(event)
        except Exception as error:  # the status line has gone, so only an event can tell
            send(Error(own_fault(error)))
        finally:
            send(done)
            lines.put_nowait(None)

    async def health(self, request: Request) -> Response:
        config = self._runtime.config
        problems, model = {}, config.model
        try:
            await check_model(model := await named_model(model, lambda notice: None))
        except ModelError as error:
            problems["model"] = str(error)
        try:
            await asyncio.to_thread(self._runtime.reload_inventory)
        except USER_ERRORS as error:
            problems["config"] = str(error)
        return JSONResponse(
            {
                "status": "degraded" if problems else "ok",
                "model": model.name,
                "base_url": config.model.shown_url,
                "model_state": problems.get("model", "ok"),
                "config_state": problems.get("config", "ok"),
                "warnings": config.warnings,
            }
        )

    def skills(self, request: Request) -> Response:
        skills, _ = self._runtime.skills.load()
        return JSONResponse(
            [{"name": each.name, "description": each.description, "tags": each.tags} for each in skills]
        )

    def devices(self, request: Request) -> Response:
        devices = map(asdict, self._runtime.reload_inventory())
        return JSONResponse([{field: device[field] for field in _DEVICE_FIELDS} for device in devices])

    def findings(self, request: Request) -> Response:
        self._runtime.reload_inventory()
        with _bad_query():
            report = FINDINGS.run(self._runtime, {"since": request.query_params.get("since", "")}, Job("api"))
        # An empty list is also what a network gives that nobody has checked, so the header tells.
        summary = quote(report.summary[:_LONGEST_HEADER], safe=string.punctuation.replace("%", "") + " ")
        return JSONResponse(report.rows, headers={"Palapa-Summary": summary})

    async def metrics(self, request: Request) -> Response:
        async with self._scraping:  # one at a time, and none for a client that has given up meanwhile
            if await request.is_disconnected():
                return refusal(503, "Earlier scrapes took too long.")
            return await asyncio.to_thread(self._scrape, request.query_params.get("devices"))

    def _scrape(self, selector: str | None) -> Response:
        from palapa_tui.service.metrics import CONTENT_TYPE, exposition

        inventory = self._runtime.reload_inventory()
        with _bad_query():
            names = [device.name for device in (inventory.select(selector, hints=False) if selector else inventory)]
        return Response(exposition(self._runtime.history, names, whole=not selector), media_type=CONTENT_TYPE)


@contextmanager
def _bad_query() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise HTTPException(422, str(error)) from None


async def _drained(lines: asyncio.Queue[str | None]) -> AsyncIterator[str]:
    while (line := await lines.get()) is not None:
        yield line


async def _messages(request: Request) -> list[_ChatMessage]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
    try:
        messages = _ChatRequest.model_validate_json(body).messages
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise HTTPException(422, f"{'.'.join(map(str, first['loc'])) or 'The body'}: {first['msg']}.") from None
    if messages[-1].role != "user" or not (messages[-1].content or "").strip():
        raise HTTPException(422, "The last message must be the user's question.")
    return messages


def _explain(request: Request, error: Exception) -> Response:
    return refusal(error.status_code, error.detail) if isinstance(error, HTTPException) else refusal(500, str(error))
