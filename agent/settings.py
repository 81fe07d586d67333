"""The `model`, `tools`, `mcp_servers`, `delegation` and `evaluator` sections of the config."""

import re
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class ModelSettings(_Section):
    base_url: str = "http://localhost:11434/v1"  # Any server with OpenAI's chat API. `PALAPA_BASE_URL` overrides it.
    name: str | None = None  # The setup screen lists what the server has. `PALAPA_MODEL` overrides it.
    api_key: SecretStr | None = None  # Such as `${MY_KEY}`. `PALAPA_API_KEY` overrides it.
    context_length: int = Field(64000, ge=1024)  # Tokens. A server's smaller length wins, with a warning.
    max_iterations: int = Field(90, ge=1)  # Steps in a turn. After the last, the model is asked to sum up.
    temperature: float = Field(0.2, ge=0, le=2)  # Lower values give steadier answers.
    top_p: float | None = Field(None, gt=0, le=1)  # Sent to the server only if it is set.
    reasoning_effort: str | None = None  # `none` turns thinking off. On a CPU, thinking takes minutes.
    # `guided` has code make the calls, and `full` gives the model all tools. `auto` guides one under 12B parameters.
    help: Literal["auto", "guided", "full"] = "auto"
    timeout: float = Field(600, gt=0)  # Seconds of silence. A CPU can take minutes to read a long prompt.

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address such as http://localhost:11434/v1")
        return url.strip().rstrip("/")

    def overridden_by(self, other: "str | ModelSettings | None") -> Self:
        """These settings with another model's name, or with all that another section sets."""
        if not isinstance(other, ModelSettings):
            return self.model_copy(update={"name": other or self.name})
        changes = {name: getattr(other, name) for name in other.model_fields_set}
        if changes.get("base_url", self.base_url) != self.base_url:
            changes.setdefault("api_key", None)  # a key belongs to one server
        return self.model_copy(update=changes)

    @property
    def shown_url(self) -> str:
        """The address without any user name and password in it."""
        parts = urlsplit(self.base_url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


class BashSettings(_Section):
    enabled: bool = True  # False turns the shell off, and skills' scripts too.
    timeout_seconds: float = Field(120, gt=0)  # For one command.
    confirmation_timeout_seconds: float = Field(60, gt=0)  # No answer in this time denies, for any tool.
    allow_patterns: tuple[str, ...] = ()  # Shell wildcards for commands that run unasked, from cron too.
    # A program, and words among its arguments, that always ask.
    danger_patterns: tuple[str, ...] = (
        *("rm", "sudo", "dd", "mkfs", "chmod -R", "truncate", "shred", "kill -9"),
        *("curl | sh", "wget | sh"),
    )


class Switch(_Section):
    enabled: bool = True  # False turns it off.


class BrowserSettings(Switch):
    headless: bool = True  # False shows the browser's window.
    executable: str | None = None  # By default the Chromium, Chrome or Edge on `PATH`.


class ToolSettings(_Section):
    offline: bool = False  # Turns off the web tools and MCP servers at public addresses. Probes such as ping ask.
    disabled: tuple[str, ...] = ()  # Tools by name, or a group: `network`, `delegation`, `mcp_SERVER`.
    allowed_hosts: tuple[str, ...] = ()  # May be sent what the model composed, unasked. `web_search` means searches.
    bash: BashSettings = BashSettings()
    file: Switch = Switch()
    web_search: Switch = Switch()
    web_fetch: Switch = Switch()
    browser: BrowserSettings = BrowserSettings()

    @field_validator("allowed_hosts")
    @classmethod
    def _are_hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        for host in hosts:
            if not re.fullmatch(r"[\w.*-]+|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*", host):
                raise ValueError(f"{host!r} must be a host alone, such as help.example.com or *.example.com")
        return hosts


class McpServerSettings(Switch):
    command: str | None = None  # The program of a stdio server.
    args: tuple[str, ...] = Field((), repr=False)  # Its arguments.
    env: dict[str, SecretStr] = Field(default_factory=dict)  # Added to HOME, LOGNAME, PATH, SHELL, TERM and USER.
    url: str | None = Field(None, repr=False)  # The address of a streamable HTTP server, in place of `command`.
    headers: dict[str, SecretStr] = Field(default_factory=dict)  # Sent with each HTTP request.
    timeout: float = Field(120, gt=0)  # Seconds for one call.
    connect_timeout: float = Field(30, gt=0)  # Seconds that the first turn waits for the server.


class AgentPreset(_Section):
    tools: tuple[str, ...] = ("network",)  # Tools or groups. `delegation` lets the child delegate too.
    model: str | ModelSettings | None = None  # A name on the same server, or a whole `model` section.
    alias: str | None = None  # Its name in the trace. The model may use either name.
    description: str = ""  # Tells the main agent what this one is for.
    exclusive: bool = False  # Hides these tools from the main agent. Slash commands still work.
    timeout: float = Field(120, gt=0)  # Seconds for one task, with the time spent waiting for approval.


class EvaluatorSettings(Switch):
    min_tool_calls: int = Field(5, ge=0)  # A session with fewer is not scored.
    complexity_threshold: int = Field(4, ge=1, le=5)  # The score, from 1 to 5, at which a skill is written.
    model: str | ModelSettings | None = None  # A name, or a whole `model` section. Missing keys come from `model`.
    review: bool = False  # True makes each new skill wait as a draft.


class DelegationSettings(_Section):
    max_parallel: int = Field(2, ge=1)  # Children at once, for each call.
    agents: dict[str, AgentPreset] = Field(default_factory=dict)
