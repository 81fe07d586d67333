"""Faults of a whole device, and of the services that it runs."""

from collections.abc import Callable

from netops.lab.campus.faults.edit import Edit, both_ends
from netops.lab.campus.model import IDLE, Host, Node, Pool


def setting(event: str = "", **values: object) -> Callable[[Edit, Node], None]:
    """A fault that is no more than new values on the device, and perhaps a line in its log."""

    def apply(edit: Edit, node: Node) -> None:
        edit.set(node, **values)
        if event:
            edit.log(node, event)

    return apply


def power_off(edit: Edit, node: Node) -> None:
    edit.take_down(node, powered=False)


def reboot(edit: Edit, node: Node) -> None:
    edit.set(node, booted=edit.began, crashed=True)
    edit.log(node, "boot", delay=5)
    edit.log(node, "crash", delay=5)
    for port in both_ends(port for port in node.ports if port.up):
        edit.set(port, changed=edit.began + 60)
        edit.log(port.node, "link-up", port, delay=60)
        if port.node is node:
            port.totals, port.counted = IDLE, edit.began + 60
        else:
            edit.log(port.node, "link-down", port)
            port.totals = port.totals._replace(link_downs=port.totals.link_downs + 1)
    for port in (*node.lags, *node.virtuals):
        edit.set(port, changed=edit.began + 60)
    if node.bgp:
        edit.set(node.bgp, changed=edit.began + 90)


def unsaved_config(edit: Edit, node: Node) -> None:
    port = next(port for port in reversed(node.ports) if not port.peer)
    edit.set(port, saved_description=port.description, description="Reserved for projector")
    edit.set(node, configured=edit.began)
    edit.log(node, "config", ip="192.0.2.10")


def bgp_down(edit: Edit, node: Node) -> str:
    assert node.bgp
    edit.set(node.bgp, answering=False, changed=edit.began)
    edit.log(node, "bgp-down", ip=node.bgp.ip)
    return node.bgp.ip


def bgp_no_prefixes(edit: Edit, node: Node) -> str:
    assert node.bgp
    edit.set(node.bgp, prefixes=())
    return node.bgp.ip


def fill_pool(edit: Edit, pool: Pool) -> str:
    """Visitors with private, locally administered MACs have come and gone, and their leases are still held."""
    addresses = [pool.first + offset for offset in range(len(pool.leases), pool.size - 2)]
    gone = [
        Host(f"android-{int(address):x}", "tablet", f"daa1{int(address):08x}", str(address), pool.interface.vlan, None)
        for address in addresses
    ]
    edit.set(pool, leases=(*pool.leases, *gone))
    return pool.name


def wired_client(pool: Pool) -> Host | None:
    return next((host for host in pool.leases if host.kind == "pc" and host.port and host.port.up), None)


def duplicate_ip(edit: Edit, pool: Pool) -> str:
    """A second machine has been given a leased address by hand, and has won the gateway's ARP entry."""
    owner, router = wired_client(pool), pool.interface.node
    assert owner and owner.port
    port = next(port for port in reversed(owner.port.node.ports) if port.poe and port.unused)
    rival = Host("", "static", f"b827eb{owner.mac[6:]}", owner.ip, owner.vlan, port, chatty=True)
    edit.set(port, vlan=owner.vlan, hosts=(rival,), changed=edit.began)
    edit.log(port.node, "link-up", port)
    via = edit.campus.switching.reach(router, owner.vlan).get(port.node) or port
    edit.log(router, "duplicate-ip", via, ip=owner.ip, mac=rival.mac, delay=30, every=120)
    return owner.ip
