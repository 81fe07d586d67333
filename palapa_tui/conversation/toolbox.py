"""The tools that the config and this machine allow, and why the others are missing."""

import asyncio
import shutil
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

from agent.learning.memory_tool import Memory
from agent.learning.skill_tools import LoadSkill, RunSkillScript
from agent.loop.prompt import NAMED_DEVICES
from agent.safety.protected import ProtectedFiles
from agent.shell.bash import Bash
from agent.shell.file import File
from agent.shell.policy import ShellPolicy
from agent.tools import Tool
from agent.tools.catalogue import NETWORK_TOOLS
from agent.tools.diagnosis import Diagnose
from agent.tools.operations import OperationTool
from memory.network.database import network_path
from netops.operations import OPERATIONS
from palapa_tui.conversation.sessions import Sessions
from palapa_tui.runtime import Runtime

ENTRY_POINT_GROUP = "palapa.tools"
_ADDED_LATER = ("read_result", "delegate_task", "delegate_tasks")
_PACKAGES = ("whitelists", "netops", "agent", "memory", "palapa_tui")


class Toolbox:
    """Building it blocks."""

    def __init__(self, runtime: Runtime, remote: list[Tool], sessions: Sessions) -> None:
        from agent.web.browser import Browser, find_browser
        from agent.web.fetch import WebFetch
        from agent.web.search import WebSearch

        self.tools: list[Tool] = []
        self.unavailable: dict[str, str] = {}
        self._settings = settings = runtime.config.tools
        protected = _protected_files(runtime)
        outbound = sessions.outbound
        shell = ShellPolicy(settings, lambda: runtime.inventory, protected, outbound)
        no_network = "" if runtime.config.network.enabled else "network.enabled is false"
        # A small network is checked whole in seconds, and a model that guesses where to look misses the cause.
        unlisted = ["devices"] if len(runtime.inventory) <= NAMED_DEVICES else []
        for name in NETWORK_TOOLS:
            if name == "check":
                self._add(Diagnose(runtime, lambda: sessions.question, unlisted), no_network)
            else:
                self._add(OperationTool(OPERATIONS[name], runtime, outbound=outbound), no_network)
        no_bash = "" if shutil.which("bash") else "bash is not on PATH"
        self._add(Bash(settings.bash, shell), no_bash)
        self._add(File(protected))
        offline = "tools.offline is true" if settings.offline else ""
        self._add(WebSearch(outbound), offline)
        self._add(WebFetch(outbound), offline)
        no_browser = "" if find_browser(settings.browser) else "install Chromium, or set tools.browser.executable"
        self._add(
            Browser(settings.browser, shell.environment, runtime.state_dir / "screenshots", outbound),
            offline or no_browser,
        )
        self._add(Memory(runtime.notes, runtime.archive, lambda: sessions.model))
        self._add(LoadSkill(runtime.skills, sessions.recall.loaded_skills))
        no_scripts = "" if runtime.config.network.scripts_enabled else "network.scripts_enabled is false"
        self._add(RunSkillScript(runtime.skills, settings.bash, shell), no_scripts or no_bash)
        self._add_plugins()
        for tool in remote:
            self._add(tool)

    async def aclose(self) -> None:
        # One tool's failure to close must not leave another's processes running.
        await asyncio.gather(*(tool.aclose() for tool in self.tools), return_exceptions=True)

    def _add(self, tool: Tool, obstacle: str = "") -> None:
        if not getattr(getattr(self._settings, tool.name, None), "enabled", True):
            obstacle = f"tools.{tool.name}.enabled is false"
        elif {tool.name, tool.group} & set(self._settings.disabled):
            obstacle = "it is listed in tools.disabled"
        elif tool.name in _ADDED_LATER or any(tool.name == other.name for other in self.tools):
            self.unavailable[f"{tool.name} (a second one)"] = "another tool has this name"
            return
        if obstacle:
            self.unavailable[tool.name] = obstacle
        else:
            self.tools.append(tool)

    def _add_plugins(self) -> None:
        for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
            try:
                tool = entry.load()()
                if not isinstance(tool, Tool):
                    raise TypeError("it is not an agent.tools.Tool")
                tool.schema()
            except (Exception, SystemExit) as error:
                self.unavailable[entry.name] = f"{entry.value} failed to load: {error}"
            else:
                self._add(tool)


def _protected_files(runtime: Runtime) -> ProtectedFiles:
    config = runtime.config
    sessions = (config.memory.db_path, runtime.database.path)
    databases = (*sessions, *map(network_path, sessions))
    own: list[str | Path] = [
        *(config.home / name for name in ("config.yaml", "accepted-configs", "known_hosts")),
        *(f"{database}{ending}" for database in databases for ending in ("", "-wal", "-shm")),
        *(str(files(package)) for package in _PACKAGES),
        config.source or config.home / "config.yaml",
        "config.yaml",
        config.network.inventory_path,
        *(memory.soul_md for memory in (config.memory, runtime.memory_settings)),
    ]
    keys = [device.key_file for device in runtime.inventory if device.key_file]
    memory = config.memory
    instructions = [config.home, memory.skills_dir, memory.user_model, memory.memory_md, Path(".palapa").absolute()]
    return ProtectedFiles(own, [config.home / ".env", *keys], instructions=instructions)
