"""Checking that each thing Palapa needs is in order, and saying how to fix what is not."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Literal

from agent.errors import ModelError
from agent.providers.servers import check_model, served_context_length
from agent.web.browser import find_browser
from netops.errors import CredentialError, StoreError
from netops.wording import count
from palapa_tui.conversation.sessions import named_model
from palapa_tui.runtime import USER_ERRORS, Runtime, own_fault

_USEFUL_CONTEXT = 8192
_LONG_BACKLOG = 20


@dataclass(frozen=True, slots=True)
class Diagnosis:
    check: str
    status: Literal["ok", "warning", "failed", "skipped"]
    message: str
    fix: str = ""


async def diagnose(runtime: Runtime) -> list[Diagnosis]:
    async def explained(name: str, check: Callable[[Runtime], Awaitable[list[Diagnosis]]]) -> list[Diagnosis]:
        try:
            return await check(runtime)
        except USER_ERRORS as error:
            return [failure(name, error)]
        except Exception as error:  # the other checks still have something to say
            return [failure(name, own_fault(error))]

    checks = {"config": _config, "model": _model, "keyring": _keyring, "browser": _browser, "mcp": _mcp}
    checks |= {"inventory": _inventory, "database": _database, "notes": _notes, "learning": _learning}
    return [each for found in await asyncio.gather(*map(explained, checks, checks.values())) for each in found]


def failure(check: str, error: Exception | str) -> Diagnosis:
    """Palapa's errors give the cause, and then the fix."""
    cause, _, fix = str(error).partition(". ")
    return Diagnosis(check, "failed", f"{cause.rstrip('.')}.", fix or "Correct that, and run `palapa doctor` again.")


async def _config(runtime: Runtime) -> list[Diagnosis]:
    config = runtime.config
    warnings = [Diagnosis("config", "warning", each, "config.example.yaml lists the keys.") for each in config.warnings]
    return warnings or [Diagnosis("config", "ok", str(config.source or "No file; the defaults hold."))]


async def _model(runtime: Runtime) -> list[Diagnosis]:
    try:
        settings = await named_model(runtime.config.model, lambda notice: None)
        model = await check_model(settings)
    except ModelError as error:
        return [failure("model", error), Diagnosis("context length", "skipped", "There is no model to ask.")]
    if model.tools is False:
        first = Diagnosis(
            "model", "failed", f"{model.name} cannot call tools.", "Choose one that can: /model lists them."
        )
    else:
        first = Diagnosis("model", "ok", f"{model.name} at {settings.shown_url}")
    served = await served_context_length(settings)
    if served is None:
        unknown = "The server does not tell. Ollama does once the model is loaded: ask a question, then try again."
        return [first, Diagnosis("context length", "skipped", unknown)]
    if served >= settings.context_length:
        return [first, Diagnosis("context length", "ok", f"{served:,} tokens")]
    lower = f", or set model.context_length to {served}" if served >= _USEFUL_CONTEXT else ""
    message = f"The server gives {served:,} tokens, and the config says {settings.context_length:,}."
    fix = f"Start Ollama with OLLAMA_CONTEXT_LENGTH={settings.context_length} (llama.cpp: -c){lower}."
    return [first, Diagnosis("context length", "warning", message, fix)]


async def _keyring(runtime: Runtime) -> list[Diagnosis]:
    if runtime.stands_in:
        return [Diagnosis("keyring", "skipped", f"{'The demo' if runtime.demo else 'A recording'} does not use it.")]
    try:
        names = await asyncio.to_thread(runtime.credentials.list)
    except CredentialError as error:
        fix = "Start or unlock one, or give devices a password_env or key_file."
        return [Diagnosis("keyring", "warning", failure("keyring", error).message, fix)]
    return [Diagnosis("keyring", "ok", f"{len(names)} credentials")]


async def _browser(runtime: Runtime) -> list[Diagnosis]:
    tools = runtime.config.tools
    if tools.offline or not tools.browser.enabled or "browser" in tools.disabled:
        return [Diagnosis("browser", "skipped", "It is switched off.")]
    if program := find_browser(tools.browser):
        return [Diagnosis("browser", "ok", program)]
    return [Diagnosis("browser", "warning", "Chromium was not found.", "Install it, or set tools.browser.executable.")]


async def _mcp(runtime: Runtime) -> list[Diagnosis]:
    wanted = [name for name, each in runtime.config.mcp_servers.items() if each.enabled]
    async with aclosing(runtime.mcp_servers()) as servers:
        await servers.tools()
        failures = servers.failures
    return [
        Diagnosis(
            f"mcp {name}", "failed", f"{failures[name]}.", f"Check mcp_servers.{name}, and try the server by hand."
        )
        if name in failures
        else Diagnosis(f"mcp {name}", "ok", "Connected.")
        for name in wanted
    ] or [Diagnosis("mcp", "skipped", "No servers are configured.")]


async def _inventory(runtime: Runtime) -> list[Diagnosis]:
    inventory = await asyncio.to_thread(lambda: runtime.inventory)
    if not len(inventory):
        fix = "Run `palapa discover SEED --within NETWORKS`, `palapa devices add` or `palapa devices import`."
        return [Diagnosis("inventory", "warning", f"{runtime.inventory_path} has no devices.", fix)]
    warnings = [
        Diagnosis("inventory", "warning", each, "inventory.example.yaml lists the keys.") for each in inventory.warnings
    ]
    return warnings or [
        Diagnosis("inventory", "ok", f"{len(inventory)} devices; `palapa devices test` logs in to them.")
    ]


async def _database(runtime: Runtime) -> list[Diagnosis]:
    await asyncio.to_thread(lambda: runtime.database.check())
    await asyncio.to_thread(lambda: runtime.history.database.check())
    return [Diagnosis("database", "ok", str(runtime.database.path))]


async def _notes(runtime: Runtime) -> list[Diagnosis]:
    sizes = await asyncio.to_thread(lambda: runtime.notes.sizes())
    return [replace(failure("notes", row["problem"]), status="warning") for row in sizes if row["problem"]]


async def _learning(runtime: Runtime) -> list[Diagnosis]:
    try:
        backlog, abandoned = await asyncio.to_thread(lambda: (runtime.pending.backlog(), runtime.pending.abandoned()))
    except StoreError:
        return []  # the database's own check tells why
    given_up = [work for work in backlog if work.state == "given_up"]
    waiting = {work.session_id for work in backlog if work.state == "waiting"}.union(abandoned)
    found = []
    if waiting:
        reason = next((f" The last try: {work.reason}" for work in reversed(backlog) if work.reason), "")
        message = f"{count(len(waiting), 'session')} to sum up and evaluate.{reason}"
        if reason or len(waiting) > _LONG_BACKLOG:
            found.append(Diagnosis("learning", "warning", message, "Run `palapa learn`, or put it in a crontab."))
        else:
            found.append(Diagnosis("learning", "ok", message))
    if given_up:
        message = f"{count(len(given_up), 'session')} given up. {given_up[-1].reason}"
        found.append(Diagnosis("learning", "warning", message, "`palapa learn --retry` tries again."))
    return found
