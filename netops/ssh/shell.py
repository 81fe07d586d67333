"""A device's command line: a Netmiko connection with waiting reads and a set-up that only reads."""

import codecs
import math
import re
import time
from collections import Counter
from contextlib import suppress

import paramiko
from netmiko.base_connection import BaseConnection
from netmiko.channel import SSHChannel
from paramiko.buffered_pipe import BufferedPipe

from netops.masking import MASK
from netops.settings import NetworkSettings
from netops.ssh.dialect import Dialect
from netops.ssh.failure import SshError, StaleConnectionError
from netops.ssh.reply import Reply
from netops.ssh.screen import Screen
from netops.ssh.transport import Transport

_QUIET = 1.0  # seconds of silence after which a doubtful prompt is looked into
_KEPT_WHEN_CUT = 1 << 20
_MOST_UNANNOUNCED = 1 << 15  # bytes
_ASKS_SECRET = re.compile(r"(?i)pass(?:word|code) ?: ?$")
_ASKS_USERNAME = re.compile(r"(?i)(?:user ?name|login): ?$")


class _Inbox(BufferedPipe):  # type: ignore[misc]
    """While a `prompt` is awaited, whole lines without it wake nobody. That halves the wake-ups of a command."""

    prompt = b""

    def feed(self, data: bytes) -> None:
        if self.prompt and data.endswith(b"\n") and self.prompt not in data:
            with self._lock:
                if len(self._buffer) + len(data) < _MOST_UNANNOUNCED:
                    self._buffer.frombytes(data)
                    return
        super().feed(data)


class _WaitingChannel(SSHChannel):
    """Blocks until data comes, where Netmiko's own channel is polled between sleeps."""

    remote_conn: paramiko.Channel

    def __init__(self, channel: paramiko.Channel) -> None:
        super().__init__(channel, "utf-8")
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._inbox = channel.in_buffer
        self._inbox.__class__ = _Inbox  # in place, since the transport's thread may be filling it

    def wait(self, seconds: float, prompt: str = "") -> str | None:
        """What has come, or None after `seconds` of silence. With a `prompt`, mere lines may wait that long."""
        self._inbox.prompt = prompt.encode()
        self.remote_conn.settimeout(max(seconds, 0))
        try:
            data = self.remote_conn.recv(1 << 20)
        except TimeoutError:
            if not self.remote_conn.recv_ready():
                return None
            data = self.remote_conn.recv(1 << 20)
        if not data:
            raise EOFError
        return self._decoder.decode(data)


class Shell(BaseConnection):
    """Netmiko's vendor drivers are left out: at login they try empty enable passwords and agree to save."""

    channel: _WaitingChannel

    def __init__(self, transport: Transport, dialect: Dialect, settings: NetworkSettings) -> None:
        super().__init__(host=transport.address, default_enter=dialect.enter, auto_connect=False)
        self.transport = transport
        self._concealed: list[str] = []
        self._dialect = dialect
        self._settings = settings
        self._screen = Screen()

    def establish_connection(self, width: int = 511, height: int = 1000) -> None:
        self.remote_conn = self.transport.open_shell(width, height, self._settings.connect_timeout)
        self.remote_conn_pre = None
        self.channel = _WaitingChannel(self.remote_conn)

    def session_preparation(self) -> None:
        self._await_first_prompt()
        for command in self._dialect.setup:
            self.execute(command)

    @property
    def can_enable(self) -> bool:
        return self._dialect.enable is not None and not self.base_prompt.endswith("#")

    def enable_once(self, username: str, secret: str) -> bool:
        """Whether the device took the secret. It is never sent twice, nor anywhere but at a password prompt."""
        return bool(self._enable({_ASKS_USERNAME: username, _ASKS_SECRET: secret}))

    def enable_without_password(self) -> bool | None:
        """Whether the device allowed it. None if it asks: it gets no answer, so the shell must be discarded."""
        return self._enable({})

    def _enable(self, answers: dict[re.Pattern[str], str]) -> bool | None:
        enter = self.RETURN[0]  # a second key would answer the next question
        self._screen = Screen()
        self._type(f"{self._dialect.enable}{enter}")
        deadline = time.monotonic() + self._settings.login_timeout
        while (data := self.channel.wait(deadline - time.monotonic())) is not None:
            self._screen.feed(data)
            line = self._screen.cursor_line
            if question := next((q for q in (_ASKS_USERNAME, _ASKS_SECRET) if q.search(line)), None):
                if question not in answers:
                    return None
                self._screen.erase_cursor_line()
                self._type(answers.pop(question) + enter)
            elif self._dialect.prompt.fullmatch(line) and f"{self._dialect.enable}" in self._screen.recent():
                self.base_prompt = line
                return not self.can_enable
            if time.monotonic() > deadline:
                break
        raise SshError("timeout", "The device did not answer `enable`. Check its AAA servers.")

    def finish_setup(self) -> None:
        for command in () if self.can_enable else self._dialect.privileged_setup:
            self.execute(command)

    def execute(self, command: str, *, reused: bool = False, patience: float | None = None) -> str:
        """The output of one command. After an SshError the shell is out of step and must be discarded."""
        self._screen = Screen()
        reply = Reply(self._dialect, self.base_prompt, command, self._screen)
        try:
            self._type(command + self.RETURN)
            self._read(reply, reused, patience or math.inf)
        except (EOFError, OSError, paramiko.SSHException):
            raise (SshError if reply.echoed else StaleConnectionError)(
                "unreachable",
                "The connection was lost before the output had ended. Check the path to the device, and try again.",
                reply.text(),
            ) from None
        self.base_prompt = reply.prompt
        return reply.text()

    def press_enter(self) -> None:
        """Prove the session, and restart the device's idle timer, which SSH's own keep-alives do not."""
        screen = Screen()
        deadline = time.monotonic() + self._settings.connect_timeout
        with suppress(EOFError, OSError, paramiko.SSHException):
            self._type(self.RETURN[0])
            while (left := deadline - time.monotonic()) > 0 and (data := self.channel.wait(left)) is not None:
                screen.feed(data)
                if Reply(self._dialect, self.base_prompt, "", screen).at_prompt():
                    return
        raise StaleConnectionError("timeout", "The open connection has gone silent.")

    def conceal_later(self, *secrets: str | None) -> None:
        """Those that this login sends. One like `cisco` stays: hiding that word would give it away."""
        self._concealed = [
            secret
            for secret in sorted(filter(None, secrets), key=len, reverse=True)
            if len(secret) >= 12 or (len(secret) >= 6 and not secret.isalpha() and not secret.isdigit())
        ]

    def conceal(self, text: str) -> str:
        """`text` without this login's own secrets."""
        for secret in self._concealed:
            text = text.replace(secret, MASK)
        return text

    def is_alive(self) -> bool:
        return bool(self.transport.is_active()) and not self.channel.remote_conn.closed

    def disconnect(self) -> None:
        self.transport.abort()
        self.remote_conn = None
        super().disconnect()

    def _type(self, keys: str) -> None:
        # Not write_channel, which copies what is typed to Netmiko's log.
        self.channel.remote_conn.settimeout(self._settings.connect_timeout)
        self.channel.write_channel(keys)

    def _read(self, reply: Reply, reused: bool, patience: float) -> None:
        settings, screen = self._settings, self._screen
        started = heard = time.monotonic()
        size = 0
        doubted = None
        while (left := started + settings.read_timeout - time.monotonic()) > 0:
            data = self.channel.wait(min(left, _QUIET), reply.prompt)
            if data is not None:
                screen.feed(data)
                size, heard = size + len(data), time.monotonic()
                if size > settings.max_output_mb * 1e6:
                    raise SshError(
                        "device_error",
                        f"The output passed {settings.max_output_mb:g} MB and was cut off. "
                        "Narrow the command with a filter, or raise network.max_output_mb.",
                        reply.text()[:_KEPT_WHEN_CUT].rpartition("\n")[0],
                    )
                if screen.cursor_line == doubted and screen.recent().rstrip().endswith(f"{doubted}"):
                    reply.prompt = f"{doubted}"
                if reply.complete():
                    return
                if self._dialect.pager.search(screen.cursor_line):
                    screen.erase_cursor_line()
                    self._type(" ")
            elif reused and not size and time.monotonic() - started >= min(settings.connect_timeout, patience, left):
                raise StaleConnectionError("timeout", "The open connection has gone silent.")
            elif reply.at_prompt() and (reply.echoed or reply.has_output()):
                return  # no second echo came, or the echo was too garbled to know
            elif screen.cursor_line not in (doubted, reply.prompt) and self._dialect.prompt.fullmatch(
                screen.cursor_line
            ):
                doubted = screen.cursor_line  # the device may have been renamed: a true prompt comes again
                self._type(self.RETURN)
            elif (silence := time.monotonic() - heard) >= 2 * patience:
                raise SshError("timeout", f"The output stopped for {silence:.0f} s. Check the device's load.")
        raise SshError(
            "timeout",
            f"The output had not ended after {settings.read_timeout:g} s. "
            "Narrow the command, or raise network.read_timeout.",
            reply.text()[:_KEPT_WHEN_CUT],
        )

    def _await_first_prompt(self) -> None:
        screen, answered = self._screen, Counter[re.Pattern[str]]()
        deadline = time.monotonic() + self._settings.login_timeout
        while (left := deadline - time.monotonic()) > 0 and (data := self.channel.wait(left)) is not None:
            screen.feed(data)
            recent = screen.recent()
            screen.take()
            screen.put_back(recent)
            shown = (recent + screen.cursor_line).rstrip()
            quiet = self._dialect.log_line.sub("", shown + "\n").rstrip()
            line = screen.cursor_line or (quiet.rpartition("\n")[2].strip() if quiet != shown else "")
            if self._dialect.prompt.fullmatch(line):
                self.base_prompt = line
                return
            if self._dialect.pager.search(line):
                screen.erase_cursor_line()
                self._type(" ")
            for question, keys in self._dialect.questions:
                if question.search(shown) and answered[question] < 4:
                    answered[question] += 1
                    screen = self._screen = Screen()
                    self._type(keys)
                    break
        last = (screen.recent() + screen.cursor_line).rstrip().rpartition("\n")[2][-120:]
        raise SshError(
            "timeout",
            f"Logged in, but no prompt came in {self._settings.login_timeout:g} s; the last line was {last!r}. "
            "Check the device's platform, and log in by hand to settle any question that it asks.",
        )
