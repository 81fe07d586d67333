"""PPP and hotspot users, their pool, RADIUS and the connection table."""

from collections.abc import Iterator

from netops.lab.campus import Port
from netops.lab.campus.model import RADIUS_SERVER, Session
from netops.lab.render.device import View
from netops.lab.render.routeros.shapes import Fields, Item, Menu, is_v6, mac_text, span, stamp

_POOL = "subscribers"
_CONNECTIONS = 1_048_576


def _online(view: View, *, hotspot: bool = False) -> list[Session]:
    return [each for each in view.node.sessions if not each.left and (each.service == "hotspot") == hotspot]


def _accounts(view: View) -> list[Session]:
    return [each for each in view.node.sessions if each.service != "hotspot"]


def caller(session: Session) -> str:
    return f"198.51.100.{int(session.mac[-2:], 16) + 20}" if session.service == "l2tp" else mac_text(session.mac)


def _uptime(view: View, session: Session) -> str:
    return span(min(view.uptime, view.since(session.since)))


def interfaces(view: View) -> Iterator[Item]:
    for each in _online(view):
        fields = {"name": f"<{each.service}-{each.user}>", "type": f"{each.service}-in", "actual-mtu": 1480}
        yield Item("DR", {**fields, "last-link-up-time": stamp(view, each.since), "link-downs": 0})


def pools(view: View) -> Iterator[Item]:
    if first := view.node.first_session_ip:
        yield Item("", {"name": _POOL, "ranges": f"{first}-{first + view.node.session_pool_size - 1}"})


def exported(view: View) -> Iterator[tuple[str, str]]:
    yield from (("ip pool", f"add name={_POOL} ranges={each.fields['ranges']}") for each in pools(view))
    for each in _accounts(view):
        yield "ppp secret", f"add name={each.user} password={each.password} service={each.service}"


def _active(view: View) -> Iterator[Item]:
    for each in _online(view):
        fields = {"name": each.user, "service": each.service, "caller-id": caller(each), "address": each.ip}
        yield Item("", {**fields, "uptime": _uptime(view, each), "encoding": ""})


def _guests(view: View) -> Iterator[Item]:
    for each in _online(view, hotspot=True):
        fields = {"server": "guests", "user": each.user, "address": each.ip, "mac-address": mac_text(each.mac)}
        yield Item("R", {**fields, "login-by": "http-chap", "uptime": _uptime(view, each)})


def _secrets(view: View) -> Iterator[Item]:
    for each in _accounts(view):
        yield Item("", {
            "name": each.user, "service": each.service, "password": each.password if is_v6(view) else None,
            "profile": "default", "last-logged-out": stamp(view, each.left) if each.left else None,
            "last-caller-id": caller(each) if each.left else None,
            "last-disconnect-reason": "hung-up" if each.left else None,
        })  # fmt: skip


def _used(view: View) -> Iterator[Item]:
    for each in (*_online(view, hotspot=True), *_online(view)):
        yield Item("", {"pool": _POOL, "address": each.ip, "owner": each.service, "info": each.user})


def radius_services(view: View) -> str:
    return "ppp,login,hotspot" if view.node.sessions else "login"


def _servers(view: View) -> Iterator[Item]:
    secret = view.node.secret[32:] if is_v6(view) else None
    yield Item("", {"service": radius_services(view), "address": RADIUS_SERVER, "secret": secret})


def _counters(view: View, _: Port | None) -> Fields:
    silent = view.node.radius_silent_since
    lost = view.since(silent) // 60 if silent else 0
    accepted = max(0, int((silent or view.now) - view.node.booted)) // 900
    return {
        "pending": 0, "requests": accepted + lost, "accepts": accepted, "rejects": 0, "resends": 2 * lost,
        "timeouts": lost, "bad-replies": 0, "last-request-rtt": "10ms",
    }  # fmt: skip


def _tracking(view: View) -> Fields:
    used = int(_CONNECTIONS * view.node.connections_percent / 100)
    return {"enabled": "auto", "tcp-established-timeout": "1d", "max-entries": _CONNECTIONS, "total-entries": used}


MENUS = {
    "ppp active": Menu(_active, "name service caller-id address uptime encoding", "R - radius"),
    "ppp secret": Menu(_secrets, "name service password profile", "X - disabled"),
    "ip hotspot active": Menu(_guests, "user address uptime", "R - radius; B - blocked"),
    "ip pool used": Menu(_used, "pool address owner info"),
    "ip firewall connection tracking": Menu(sheet=_tracking),
    "radius": Menu(_servers, "service address secret", "X - disabled", monitor=_counters),
}
