"""The platforms that the lab does not simulate, on small outputs of each vendor's shape, checked by value."""

from pathlib import Path

import pytest
import yaml

from netops.views.reader import readers_of
from netops.views.schemas import MAIN_VIEWS, SCHEMAS, Arp, BgpPeer, Config, Interface, Neighbor, Route
from tests.netops.views.direct import canned_view

EXAMPLES = {
    path.stem: {case["view"]: case for case in yaml.safe_load(path.read_text())}
    for path in sorted(Path(__file__).with_name("examples").glob("*.yaml"))
}
CELLS = [(platform, view) for platform, cases in EXAMPLES.items() for view in cases]


def cell(value):
    return "-" if value is None else ",".join(value) if isinstance(value, tuple) else str(value)


def outputs(platform, view):
    return EXAMPLES[platform][view]["outputs"]


@pytest.mark.parametrize(("platform", "view"), CELLS)
def test_values(platform, view):
    case = EXAMPLES[platform][view]
    found = canned_view(SCHEMAS[view], platform, case["outputs"])
    assert not found.failures
    assert [" ".join(cell(getattr(row, name)) for name in case["columns"].split()) for row in found.rows] == case[
        "rows"
    ]


@pytest.mark.parametrize("platform", EXAMPLES)
def test_every_reader_has_an_example(platform):
    """The views of routing intent have theirs in test_igp_outputs.py and in the tests of the checks that read them."""
    assert {schema.view for schema in readers_of(platform)}.intersection(MAIN_VIEWS) == EXAMPLES[platform].keys()


@pytest.mark.parametrize(("platform", "view"), CELLS)
def test_strange_output_fails_the_view(platform, view):
    found = canned_view(SCHEMAS[view], platform, dict.fromkeys(outputs(platform, view), "Something else entirely"))
    assert (found.rows, list(found.failures)) == ([], ["dev"])


@pytest.mark.parametrize(("platform", "view"), CELLS)
def test_a_device_that_rejects_everything_has_failed(platform, view):
    assert canned_view(SCHEMAS[view], platform, {}).failures["dev"].status == "device_error"


@pytest.mark.parametrize("platform", EXAMPLES)
def test_without_bgp_the_view_is_not_applicable(platform):
    found = canned_view(BgpPeer, platform, outputs(platform, "interfaces"))
    assert (list(found.not_applicable), found.failures) == (["dev"], {})


@pytest.mark.parametrize("platform", EXAMPLES)
def test_the_running_config(platform):
    (command,) = readers_of(platform)[Config].commands
    assert canned_view(Config, platform, {command: "hostname dev\n"}).rows[0].text.strip() == "hostname dev"


@pytest.mark.parametrize(
    ("platform", "schema", "command"),
    [
        ("cisco_xr", Arp, "show arp vrf red"),
        ("juniper_junos", Route, "show route table red.inet.0"),
        ("huawei_vrp", Route, "display ip routing-table vpn-instance red"),
    ],
)
def test_a_vrf_that_cannot_be_read_makes_the_view_partial(platform, schema, command):
    known = {each: text for each, text in outputs(platform, schema.view).items() if each != command}
    found = canned_view(schema, platform, known)
    assert found.rows
    assert found.failures["dev"].partial
    assert command in found.failures["dev"].reason


def test_one_unreadable_discovery_protocol_makes_the_view_partial():
    known = outputs("cisco_nxos", "neighbors") | {"show lldp neighbors detail": "Something else entirely"}
    found = canned_view(Neighbor, "cisco_nxos", known)
    assert (len(found.rows), found.failures["dev"].partial) == (2, True)


def test_a_switch_without_port_channels_is_read_whole():
    legend = "Flags:  D - Down\n        I - Individual\n-----\nGroup Port-   Type\n      Channel\n-----\n"
    known = outputs("cisco_nxos", "interfaces") | {"show port-channel summary": legend}
    assert not canned_view(Interface, "cisco_nxos", known).failures


def test_a_dead_frr_daemon_is_a_failure():
    dead = {"show bgp vrf all summary json": "bgpd is not running", "show watchfrr": "  zebra   Up\n  bgpd    Down\n"}
    found = canned_view(BgpPeer, "frr", outputs("frr", "interfaces") | dead)
    assert "bgpd should be running" in found.failures["dev"].reason
