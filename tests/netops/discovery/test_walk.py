import json
from contextlib import contextmanager

import asyncssh
import pytest
from typer.testing import CliRunner

from netops.credentials import Login, os_keyring
from netops.discovery.walk import Walk
from netops.inventory import load_inventory
from netops.job import Job
from netops.lab import server
from netops.lab.campus import build_campus
from netops.lab.quirks import Quirks
from netops.lab.render import simulate
from netops.lab.server import Lab
from palapa_tui.cli.main import app
from palapa_tui.discovery import Discovery
from palapa_tui.runtime import Runtime

PASSWORD = "walk-2468-secret"


class Edited:
    reachable = True

    def __init__(self, device, edit):
        self.name, self.platform, self._device, self._edit = device.name, device.platform, device, edit

    def respond(self, command):
        return self._edit(self.name, command, self._device.respond(command))


@contextmanager
def serving(size=4, edit=lambda name, command, text: text, hosts=0, **options):
    """Of 4: core-1, library-dist-1 and two switches, from 127.1.0.1 on. Of 8: edge-1, core-1, core-2 come first."""
    campus = build_campus(size, hosts=hosts)
    with Lab([Edited(each, edit) for each in simulate(campus)], password=PASSWORD, **options) as lab:
        lab.use_own_addresses()
        for device in lab.devices:
            campus.nodes[device.name].announced = device.host
        yield lab


@pytest.fixture(autouse=True)
def keyring(monkeypatch):
    stored = {}
    monkeypatch.setattr(os_keyring, "read", lambda name, _: stored.get(name))
    monkeypatch.setattr(os_keyring, "write", lambda name, login, _: stored.update({name: login}))
    return stored


def run(*args, input=""):
    done = CliRunner().invoke(app, [*args, "--format", "json"], input=input, catch_exceptions=False)
    assert PASSWORD not in done.output
    done.rows = json.loads(done.stdout)
    done.statuses = {row["name"]: row["status"] for row in done.rows}
    return done


def discover(lab, *args, within="127.1.0.0/24", password=PASSWORD):
    seed = f"{lab.devices[0].host}:{lab.devices[0].port}"
    return run("discover", seed, "--within", within, "-u", "netops", "--password-stdin", *args, input=f"{password}\n")


def by_mndp(neighbours):
    return "\n\n".join(
        f' {at} interface=ether1 address={ip} mac-address=02:00:00:00:00:0{at} identity="{name}" platform="MikroTik"'
        for at, (name, ip) in enumerate(neighbours)
    )


def listed(home):
    return {device.name: device for device in load_inventory(home / "inventory.yaml")}


def test_from_one_address_to_an_inventory_that_logs_in(home, keyring):
    (home / "inventory.yaml").write_text("# Ask Facilities for the rack keys.\ndefaults: {username: netops}\n")
    with serving(hosts=30) as lab:
        alone = discover(lab)
        assert (alone.exit_code, list(listed(home))) == (1, ["core-1"])
        assert "--yes" in alone.stderr and not lab.records["library-dist-1"].connections

        done = discover(lab, "--yes")
        assert (done.exit_code, list(done.rows[0])[:5]) == (0, ["name", "host", "platform", "status", "reason"])
        assert [(d.name, d.host, d.port, d.platform) for d in listed(home).values()] == [
            (d.name, d.host, d.port, d.platform) for d in lab.devices
        ]
        assert [d.role for d in listed(home).values()] == ["core", "distribution", "access", "access"]
        reasons = " ".join(row["reason"] for row in done.rows if row["status"] == "skipped")
        assert all(why in reasons for why in ("a phone", "an access point", "not within"))

        text = (home / "inventory.yaml").read_text()
        assert text.startswith("# Ask Facilities") and text.count("netops") == 1 and PASSWORD not in text
        assert [login.password for login in keyring.values()] == [PASSWORD]
        again = run("discover", "core-1", "--within", "127.1.0.0/24", "--yes")
        assert [again.statuses[each.name] for each in lab.devices] == ["present"] * 4
        assert (again.exit_code, (home / "inventory.yaml").read_text()) == (0, text)


def test_nothing_connects_outside_the_networks_nor_to_a_phone(home):
    def edit(name, command, text):
        if "neighbors detail" in command:  # library-sw-2 is heard by LLDP alone, and is the only FastIron
            head, found, tail = text.partition("System Name: library-sw-2")
            return head + found + tail.replace("Enabled Capabilities: B", "Enabled Capabilities: B,T", 1)
        return text

    with serving(edit=edit) as lab:
        done = discover(lab, "--yes", within="127.1.0.2,127.1.0.4")
        assert [lab.records[name].connections for name in ("library-sw-1", "library-sw-2")] == [0, 0]
    reasons = {row["host"]: row["reason"] for row in done.rows}
    assert "not within" in reasons["127.1.0.3"] and "a phone" in reasons["127.1.0.4"]
    assert list(listed(home)) == ["core-1", "library-dist-1"]


def test_two_devices_with_one_name_and_one_device_with_two_addresses(home):
    def edit(name, command, text):
        if name == "core-2" and "neighbor" in command:  # it hears the seed at an address that the seed routes with
            text = text.replace("127.1.0.1", seed_address)
        return text.replace("core-1", "MikroTik").replace("core-2", "MikroTik")

    seed_address = build_campus(8, hosts=0).nodes["edge-1"].ip
    with serving(8, edit) as lab:
        done = discover(lab, "--yes", within="127.1.0.0/30")
    assert list(listed(home)) == ["edge-1", "MikroTik-127.1.0.2", "MikroTik-127.1.0.3"]
    assert [row["status"] for row in done.rows if row["name"] == "edge-1"] == ["added"]


def test_a_device_that_answers_at_two_addresses_is_added_once(home):
    heard = by_mndp([("one", "127.1.0.2"), ("=other", "127.1.0.3")])
    seed, far, *_ = simulate(build_campus(8, hosts=0))
    simulated = [
        Edited(each, lambda name, command, text: heard if "/ip neighbor" in command else text)
        for each in (seed, far, far)
    ]
    simulated[2].name = "second-address"
    with Lab(simulated, password=PASSWORD) as lab:
        lab.use_own_addresses()
        done = discover(lab, "--yes")
        assert lab.records["second-address"].connections
    assert (done.statuses, list(listed(home))) == ({"edge-1": "added", "core-1": "added"}, ["edge-1", "core-1"])


def test_a_listed_device_is_not_added_again_under_its_own_name(home):
    own = build_campus(4, hosts=0).nodes["library-dist-1"].ip
    (home / "inventory.yaml").write_text(f"devices:\n  - {{name: stacks, host: {own}, platform: ios}}\n")
    with serving() as lab:
        done = discover(lab, "--yes", within="127.1.0.0/30")
    assert (done.statuses["stacks"], list(listed(home))) == ("present", ["stacks", "core-1", "library-sw-1"])


def test_a_wrong_password_is_not_stored_and_a_changed_key_gets_none(home, keyring):
    with serving() as lab:
        wrong = discover(lab, "--yes", password="mistyped")
        assert (wrong.exit_code, [row["status"] for row in wrong.rows]) == (1, ["auth_failed"])
        lab.change_host_key()
        changed = discover(lab, "--yes")
        assert [row["status"] for row in changed.rows] == ["host_key_changed"]
        assert lab.records["core-1"].passwords == [False]
    assert not keyring and not listed(home)


def test_a_session_that_is_open_does_not_vouch_for_a_typed_password(home, keyring):
    with serving() as lab:
        discover(lab)
        with Runtime() as runtime:
            runtime.network.run(list(runtime.inventory), ["/system identity print"])
            discovery = Discovery(runtime, "core-1", "127.1.0.0/24", {})
            discovery.use(Login(None, "mistyped"))
            (walk := discovery.walk(Job())).start()
            assert (walk.seed_failure["status"], walk.next_wave()) == ("auth_failed", [])
    assert [login.password for login in keyring.values()] == [PASSWORD]


def test_an_access_point_gets_no_password_at_another_address(home):
    def edit(name, command, text):
        if "/ip neighbor" not in command:
            return text
        radio = 'interface=ether1 mac-address=02:00:00:00:00:09 identity="roof"'
        return f" 0 {radio} system-caps-enabled=wlan-ap\n\n 1 {radio} address=127.1.0.2 system-caps-enabled=bridge"

    with serving(edit=edit) as lab:
        assert discover(lab, "--yes").statuses == {"core-1": "added", "roof": "skipped"}
        assert not lab.records["library-dist-1"].connections


def test_neighbours_that_reject_the_password_do_not_lock_the_account(home):
    switches = [name for name in build_campus(7, hosts=0).nodes if "-sw-" in name]

    def edit(name, command, text):
        """The seed hears every switch, as MNDP does through other switches."""
        heard = by_mndp((each.name, each.host) for each in lab.devices if each.name in switches)
        return heard if "/ip neighbor" in command else text

    with serving(7, edit, quirks=dict.fromkeys(switches, Quirks(password="another"))) as lab:
        done = discover(lab, "--yes")
        assert sum(len(lab.records[name].passwords) for name in switches) == 3 < len(switches)
    assert sorted(done.statuses[name] for name in switches) == ["auth_failed"] * 3 + ["skipped"] * (len(switches) - 3)
    assert (done.exit_code, list(listed(home))) == (1, ["core-1"])


def test_ctrl_c_keeps_the_finished_waves(home, monkeypatch):
    visit = Walk.visit

    def interrupted(walk, wave, *args):
        if len(wave) > 1:
            raise KeyboardInterrupt
        visit(walk, wave, *args)

    monkeypatch.setattr(Walk, "visit", interrupted)
    with serving() as lab:
        done = discover(lab, "--yes")
    assert (done.exit_code, list(listed(home))) == (130, ["core-1", "library-dist-1"])
    assert done.statuses["library-sw-2"] == "skipped"


def test_the_demo_finds_its_devices_again_and_leaves_the_inventory_alone(home):
    done = run("--demo", "discover", "core-1", "--within", "127.1.0.0/30", "--yes")
    assert [name for name, status in done.statuses.items() if status == "added"] == ["edge-1", "core-2"]
    assert not listed(home)


def test_an_enable_that_asks_nothing_is_noted_and_one_that_asks_gets_no_answer(home):
    quirks = {
        "library-dist-1": Quirks(unprivileged=True),
        "library-sw-2": Quirks(unprivileged=True, enable_secret="kept-elsewhere"),
    }
    with serving(quirks=quirks) as lab:
        discover(lab, "--yes")
        assert PASSWORD not in lab.received("library-sw-2")
    assert {name: device.passwordless_enable for name, device in listed(home).items()} == {
        "core-1": False, "library-dist-1": True, "library-sw-1": False, "library-sw-2": False,
    }  # fmt: skip


def test_a_device_cannot_take_the_name_of_a_jump_host(home):
    (home / "inventory.yaml").write_text("devices:\n  - {name: far, host: 192.0.2.8, platform: ios, jump: core-1}\n")
    with serving() as lab:
        discover(lab)
    assert list(listed(home)) == ["far", "core-1-127.1.0.1"]


def test_a_key_and_a_jump_host_reach_every_wave_and_are_kept(home, monkeypatch):
    key, forwarded = asyncssh.generate_private_key("ssh-ed25519"), set()
    key.write_private_key(home / "key")
    monkeypatch.setattr(server._Login, "public_key_auth_supported", lambda _: True)
    monkeypatch.setattr(server._Login, "validate_public_key", lambda _, user, given: given == key.convert_to_public())
    monkeypatch.setattr(server._Login, "connection_requested", lambda _, host, *rest: not forwarded.add(host))
    monkeypatch.chdir(home)
    with serving() as lab, Lab(simulate(build_campus(1, hosts=0))) as bastion:
        seed, jump = lab.devices[0], f"netops@127.0.0.1:{bastion.devices[0].port}"
        options = ("--within", "127.1.0.0/24", "-u", "netops", "--key-file", "key", "--jump", jump, "--yes")
        assert run("discover", f"{seed.host}:{seed.port}", *options).exit_code == 0
    assert forwarded == {device.host for device in lab.devices}
    assert [(each.key_file, each.jump) for each in listed(home).values()] == [(str(home / "key"), jump)] * 4
    assert not any(record.passwords for record in lab.records.values())
