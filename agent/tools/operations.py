"""Network operations as tools."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from agent.errors import ToolError
from agent.events import ToolProgress
from agent.providers import ToolSchema
from agent.safety.approval import Permission
from agent.safety.outbound import Outbound, strictest
from agent.tools import Call, Tool, ToolParameter
from agent.tools.catalogue import spec_of
from agent.tools.near_misses import choice_meant, devices_meant
from netops.errors import StoreError
from netops.guard import sent_out
from netops.history.heartbeat import last_heartbeat
from netops.job import Job, Progress
from netops.operations import Operation, Workspace
from netops.report import Report
from netops.results import Row
from netops.wording import span

_MOST_AT_ONCE = 64
_TIDYING_SECONDS = 1
_FRESH_INTERVALS = 4


@cache
def _threads() -> ThreadPoolExecutor:
    """The loop's own pool has as few as five threads, and slow devices must not keep the store or a lookup waiting."""
    return ThreadPoolExecutor(_MOST_AT_ONCE, "operation")


class OperationTool(Tool):
    """Runs a blocking operation in a thread. Slash commands use it too, with all of the operation's parameters.

    The `unlisted` parameters are accepted, but the model is not told of them.
    The person's own calls have no `outbound`.
    """

    group = "network"
    masked = True

    def __init__(
        self,
        operation: Operation,
        workspace: Workspace,
        unlisted: Collection[str] = (),
        outbound: Outbound | None = None,
    ) -> None:
        self._spec = spec = spec_of(operation)
        self.name, self.description = spec.name, spec.description
        self.parameters = tuple(
            ToolParameter(each.name, spec.parameters[each.name], required=each.required, choices=each.choices)
            for each in operation.parameters
            if each.name in spec.parameters
        )
        self._operation = operation
        self._workspace = workspace
        self._unlisted = unlisted
        self._outbound = outbound

    def schema(self) -> ToolSchema:
        schema = super().schema()
        for name in self._unlisted:
            del schema["parameters"]["properties"][name]
        return schema

    def validate(self, written: Mapping[str, Any]) -> dict[str, Any]:
        meant = {
            each.name: choice_meant(each, word)
            for each in self._operation.parameters
            if each.choices and isinstance(word := written.get(each.name), str)
        }
        arguments = super().validate({**written, **meant})
        for each in self._operation.parameters:
            if each.kind == "texts" and each.name in arguments:
                given = written[each.name]
                if isinstance(given, list) and len(given) > 1:
                    raise ToolError(f"{each.name!r} takes one string. Make one call for each.")
                arguments[each.name] = [arguments[each.name]]
        if "devices" in arguments:
            arguments["devices"] = devices_meant(self._workspace.inventory, arguments["devices"])
        return arguments

    async def permission(self, arguments: Mapping[str, Any]) -> Permission:
        if self._operation.heavy is None:
            return Permission()
        values = self._operation.with_defaults(arguments)
        heavy = await asyncio.to_thread(self._operation.heavy, self._workspace, values)
        look_up = await asyncio.to_thread(self._to_look_up, values)
        return strictest(look_up, Permission("ask", *heavy) if heavy else Permission())

    def _to_look_up(self, values: Mapping[str, Any]) -> Permission:
        """A device resolves the names in a command, as in `ping NAME`."""
        if not self._outbound or "command" not in values:
            return Permission()
        devices, commands = self._workspace.inventory.select(values["devices"]), values["command"]
        names = {
            name
            for device in devices
            for command in commands
            if self._workspace.network.verdict(device, command).decision != "deny"
            for name in sent_out(device.platform, command)
        }
        subject = "\n".join([*commands, f"on {', '.join(device.name for device in devices)}"])
        return self._outbound.to_look_up(subject, sorted(names))

    def _values(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return self._operation.with_defaults(arguments)

    def _carry_out(self, values: Mapping[str, Any], job: Job) -> Report:
        job = replace(job, max_age=fresh_for(self._workspace) if self._outbound else None)
        report = self._operation.run(self._workspace, values, job)
        if report.as_of and not (values.get("stored") or values.get("at")):
            age = span(self._workspace.history.clock() - report.as_of)
            report = replace(report, summary=f"{report.summary}\nRead {age} ago.".strip())
        return self._spec.advise(report, self._workspace, values) if self._spec.advise else report

    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report:
        session = "" if self._operation.monitoring else call.session  # a check's commands repeat no argument
        return await as_job(partial(self._carry_out, self._values(arguments)), call, session)


def fresh_for(workspace: Workspace) -> float | None:
    """For how long stored rows answer a question. Only a watcher that keeps up reads again what has changed."""
    with suppress(StoreError):
        if (beat := last_heartbeat(workspace.history)) and beat.running and not beat.behind:
            return _FRESH_INTERVALS * beat.interval
    return None


async def as_job(work: Callable[[Job], Report], call: Call, session: str) -> Report:
    """Run blocking work in a thread, with its progress told and its sockets closed if the call is cancelled."""
    loop = asyncio.get_running_loop()

    def tell(progress: Progress) -> None:
        if job.cancellation.cancelled:  # a report of each device that is left would only put off the end
            return
        event = ToolProgress(call.id, progress.device, progress.status, progress.done, progress.total)
        with suppress(RuntimeError):  # the loop has closed since the call was cancelled
            loop.call_soon_threadsafe(call.emit, event)

    sent: list[Row] = []
    job = Job(caller=call.caller, allow_heavy=call.approved, progress=tell, sent=sent, session=session)
    running = loop.run_in_executor(_threads(), work, job)
    try:
        await asyncio.wait([running])
        return replace(running.result(), sent=sent, basis=None)  # a kept report must not hold all that was read
    except asyncio.CancelledError:
        job.cancellation.cancel()
        try:
            await asyncio.wait([running], timeout=_TIDYING_SECONDS)  # what was sent still has to be audited
        finally:
            if not running.cancel():
                running.exception()
        raise
