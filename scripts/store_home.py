"""Store a whole home, as a release writes it, in tests/system/homes, for every later version to open.

    python -m scripts.store_home PATH/TO/palapa NAME

Run it once for each release, with that release's own command. What the release prints of its home is stored too.
So is what the devices last told it, since the lab's output changes between releases.
"""

import argparse
import io
import json
import os
import socket
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

from netops.inventory import add_devices
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import inject
from netops.lab.render import simulate
from netops.lab.server import Lab
from netops.lab.simulated import SimulatedDevice
from tests.scripted_model import ScriptedModel, calls, says

FOLDER = Path(__file__).parents[1] / "tests" / "system" / "homes"
PASSWORD_VARIABLE = "PALAPA_LAB_PASSWORD"
# Nothing in the home may expire, however late the test runs.
CONFIG = """checks: {second_reading_seconds: 0, remember_days: 36500}
history: {days: 36500, host_days: 36500}
"""
SKILL = "---\nname: wet-radio\ndescription: A radio link drops in rain.\n---\n\n1. Read its counters.\n"
LISTINGS = (
    "sessions list",
    "sessions show last",
    "sessions search rain",
    "audit list --limit 5000",
    "routine list",
    "skills list",
    "diff healthy worn",
    "diff --backups",
)


@dataclass
class Taped:
    """A device that gives the replies of `played` in place of its own. `given` has its last reply to each command."""

    device: SimulatedDevice
    played: dict[str, str] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)

    def __getattr__(self, name: str) -> object:
        return getattr(self.device, name)

    def respond(self, command: str) -> str:
        self.given[command] = self.played[command] if command in self.played else self.device.respond(command)
        return self.given[command]


def small_campus() -> Campus:
    return build_campus(6, hosts=8)


def serve_in(home: Path, lab: Lab, campus: Campus) -> None:
    """A lab's ports and host keys are new on each start."""
    for name in ("inventory.yaml", "known_hosts"):
        (home / name).unlink(missing_ok=True)
    devices = [
        replace(each, password_env=PASSWORD_VARIABLE, site=node.site, role=node.role)
        for each, node in zip(lab.devices, campus.nodes.values(), strict=True)
    ]
    add_devices(home / "inventory.yaml", devices)


def fill(command: str, home: Path) -> dict[str, object]:
    campus = small_campus()
    devices = [Taped(each) for each in simulate(campus)]
    lenient = patch("tests.scripted_model.fault_in", return_value=None)  # a release need not meet later rules
    with lenient, Lab(devices) as lab, ScriptedModel() as model, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        target = f"json://127.0.0.1:{closed.getsockname()[1]}/"
        environment = {
            "PATH": os.defpath,
            "TZ": "UTC",
            "HOME": str(home.parent),
            "PALAPA_HOME": str(home),
            "PALAPA_BASE_URL": model.url,
            "PALAPA_MODEL": "scripted",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            PASSWORD_VARIABLE: lab.password,
        }

        def palapa(*words: str, status: int = 0) -> str:
            done = subprocess.run([command, *words], env=environment, cwd=home.parent, capture_output=True, text=True)
            if done.returncode != status:
                raise SystemExit(f"palapa {' '.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
            return done.stdout.replace(str(home), "~")

        serve_in(home, lab, campus)
        (home / "config.yaml").write_text(CONFIG)
        (home / "skills" / "wet-radio").mkdir(parents=True)
        (home / "skills" / "wet-radio" / "SKILL.md").write_text(SKILL)
        palapa("check")
        palapa("snapshot", "healthy")
        inject(campus, "power-supply")
        inject(campus, "telnet")
        for each in devices:
            each.given.clear()
        palapa("snapshot", "worn")
        palapa("backup")
        palapa("check", "--changes-only", "--notify", target, status=3)  # undelivered, so it waits in the outbox
        address = json.loads(palapa("show", "dhcp", "--format", "json"))[0]["ip"]
        (host,) = json.loads(palapa("find", address, "--format", "json"))
        palapa("routine", "add", "morning", "/check", "--cron", "0 7 * * *", "--timezone", "Asia/Jakarta")
        palapa("lessons", "add", "ether5 on core-2 flaps by design")
        palapa("--once", "/show facts")
        model.script(
            calls(("show", {"view": "interfaces", "devices": "core-1"})),
            calls(("memory", {"action": "add", "text": "The radio to the farm drops in rain."})),
            calls(("memory", {"action": "add", "text": "Works nights.", "file": "user"})),
            says("Noted. Nothing is known of 192.0.2.99."),
        )
        palapa("--once", "Remember that the radio to the farm drops in rain, and that I work nights.")
        listings = {each: json.loads(palapa(*each.split(), "--format", "json")) for each in LISTINGS}
        export, replies = palapa("sessions", "export", "last"), {each.name: each.given for each in devices}
        return {"listings": listings, "export": export, "target": target, "host": host, "replies": replies}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the release's own `palapa`")
    parser.add_argument("name", help="the release's version")
    arguments = parser.parse_args()
    command = Path(arguments.command).absolute()
    with tempfile.TemporaryDirectory() as folder:
        (home := Path(folder) / "home").mkdir()
        printed = json.dumps(fill(str(command), home)).encode()
        files = {str(path.relative_to(folder)): path.read_bytes() for path in home.rglob("*") if path.is_file()}
    FOLDER.mkdir(exist_ok=True)
    files["printed.json"] = printed
    for name, content in files.items():
        if any(str(path).encode() in content for path in (folder, command.parent.parent)):
            raise SystemExit(f"{name} holds a path of this machine.")
    with tarfile.open(stored := FOLDER / f"{arguments.name}.tar.xz", "x:xz") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o600
            archive.addfile(member, io.BytesIO(content))
    print(f"Wrote {stored}.")


if __name__ == "__main__":
    main()
