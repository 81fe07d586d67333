"""The IOS commands about ports."""

import re
from collections.abc import Iterator

from netops.identifiers import short_name
from netops.lab.campus import Port
from netops.lab.render.device import View
from netops.lab.render.formats import dotted, packets, split_time
from netops.lab.render.grammar import Handler, RejectedError

_DOM_LEGEND = "++ : high alarm, +  : high warning, -  : low warning, -- : low alarm."


def age(seconds: int) -> str:
    days, hours, minutes, seconds = split_time(seconds)
    if days:
        return f"{days // 7}w{days % 7}d" if days >= 7 else f"{days}d{hours:02}h"
    return f"{hours:02}:{minutes:02}:{seconds:02}"


def ordered(view: View) -> list[Port]:
    return [*view.node.virtuals, *view.node.ports, *view.node.lags]


def named(view: View, typed: str) -> Port:
    if parts := re.fullmatch(r"([a-z-]+)([\d/]+)", typed.lower()):
        for port in view.node.interfaces:
            if port.name.lower().startswith(parts[1]) and short_name(port.name)[2:] == parts[2]:
                return port
    raise RejectedError


def state(port: Port) -> str:
    return "up" if port.up else "down"


def _status(port: Port) -> str:
    if port.shut:
        return "disabled"
    return "err-disabled" if port.err_disabled else "connected" if port.up else "notconnect"


def _media(port: Port) -> str:
    if not port.fibre:
        return "" if port.members else "10/100/1000BaseTX"
    return "Not Present" if not port.has_optic else "SFP-10GBase-LR" if port.speed > 1000 else "1000BaseLX SFP"


def _detail(view: View, port: Port) -> Iterator[str]:
    physical = port.kind in ("ethernet", "lag")
    hardware = {"vlan": "EtherSVI", "lag": "EtherChannel"}.get(
        port.kind, "Ten Gigabit Ethernet" if port.top_speed > 1000 else "Gigabit Ethernet"
    )
    up, totals, rates = port.up, port.counters(view.now), port.current_rates()
    link = "administratively down" if port.shut else state(port)
    yield f"{port.name} is {link}, line protocol is {state(port)} {f'({_status(port)})' if physical else ''}"
    mac = dotted(port.mac)
    loopback = port.kind == "loopback"
    yield "  Hardware is Loopback" if loopback else f"  Hardware is {hardware}, address is {mac} (bia {mac})"
    if port.description:
        yield f"  Description: {port.description}"
    if port.address:
        yield f"  Internet address is {port.address}"
    tx, rx = (max(1, int(255 * rate / 125_000 / port.bandwidth)) for rate in (rates.tx_bytes, rates.rx_bytes))
    yield f"  MTU {port.mtu} bytes, BW {port.bandwidth * 1000} Kbit/sec, DLY 10 usec, "
    yield f"     reliability {248 if rates.crc_errors else 255}/255, txload {tx}/255, rxload {rx}/255"
    yield f"  Encapsulation {'LOOPBACK' if loopback else 'ARPA'}, loopback not set\n  Keepalive set (10 sec)"
    if physical:
        speed = "10Gb/s" if port.speed == 10_000 else f"{port.speed}Mb/s"
        link = f"{'Full' if port.full_duplex else 'Half'}-duplex, {speed}" if up else "Auto-duplex, Auto-speed"
        yield f"  {link}, {'' if port.poe else 'link type is auto, '}media type is {_media(port)}"
        yield "  input flow-control is off, output flow-control is unsupported "
    if port.members:
        yield "  Members in this channel: " + " ".join(short_name(one.name) for one in port.members if one.up)
    received, sent = packets(totals.rx_bytes), packets(totals.tx_bytes)
    last = "00:00:01" if up else age(view.since(port.changed)) if sent else "never"
    yield f"""\
  ARP type: ARPA, ARP Timeout 04:00:00
  Last input {last}, output {last}, output hang never
  Last clearing of "show interface" counters never
  Input queue: 0/75/0/0 (size/max/drops/flushes); Total output drops: {int(totals.drops)}
  Queueing strategy: fifo
  Output queue: 0/40 (size/max)
  5 minute input rate {int(rates.rx_bytes / 125) * 1000} bits/sec, {packets(rates.rx_bytes)} packets/sec
  5 minute output rate {int(rates.tx_bytes / 125) * 1000} bits/sec, {packets(rates.tx_bytes)} packets/sec
     {received} packets input, {int(totals.rx_bytes)} bytes, 0 no buffer
     Received {received // 100} broadcasts ({received // 200} multicasts)
     0 runts, 0 giants, 0 throttles
     {int(totals.crc_errors)} input errors, {int(totals.crc_errors)} CRC, 0 frame, 0 overrun, 0 ignored
     0 watchdog, {received // 200} multicast, 0 pause input
     0 input packets with dribble condition detected
     {sent} packets output, {int(totals.tx_bytes)} bytes, 0 underruns
     {int(totals.late_collisions)} output errors, {int(totals.late_collisions)} collisions, 1 interface resets
     0 unknown protocol drops
     0 babbles, {int(totals.late_collisions)} late collision, 0 deferred
     {int(totals.link_downs)} lost carrier, 0 no carrier, 0 pause output
     0 output buffer failures, 0 output buffers swapped out"""


def _statuses(view: View) -> Iterator[str]:
    yield "\nPort      Name               Status       Vlan       Duplex  Speed Type"
    for port in (*view.node.ports, *view.node.lags):
        auto = "" if port.forced or port.fibre else "a-"
        duplex = auto + ("full" if port.full_duplex else "half") if port.up else "auto"
        speed = auto + ("10G" if port.speed == 10_000 else str(port.speed)) if port.up else "auto"
        vlan = port.vlan if port.mode == "access" else port.mode
        left = f"{short_name(port.name):<9} {port.description[:18]:<18} {_status(port):<12}"
        yield f"{left} {vlan:<10} {duplex:>6} {speed:>6} {_media(port)}"


def _err_disabled(view: View) -> Iterator[str]:
    if ports := [port for port in view.node.ports if port.err_disabled]:
        yield "\nPort      Name               Status       Reason               Err-disabled Vlans"
    for port in ports:
        yield f"{short_name(port.name):<9} {port.description[:18]:<18} err-disabled {port.err_disabled}"


def _descriptions(view: View) -> Iterator[str]:
    yield "Interface                      Status         Protocol Description"
    for port in ordered(view):
        yield f"{short_name(port.name):<30} {state(port):<14} {state(port):<8} {port.description}"


def _errors(view: View) -> Iterator[str]:
    rows = [(short_name(port.name), port.counters(view.now)) for port in (*view.node.ports, *view.node.lags)]
    yield "\nPort           Align-Err     FCS-Err    Xmit-Err     Rcv-Err  UnderSize  OutDiscards "
    for name, totals in rows:
        crc = int(totals.crc_errors)
        yield f"{name:<12}{0:>12}{crc:>12}{0:>12}{crc:>12}{0:>11}{int(totals.drops):>13} "
    yield "\nPort         Single-Col  Multi-Col   Late-Col  Excess-Col  Carri-Sen      Runts "
    for name, totals in rows:
        yield f"{name:<12}{0:>11}{0:>11}{int(totals.late_collisions):>11}{0:>12}{0:>11}{0:>11} "


def _alarm(port: Port) -> str:
    return "--" if port.light < -18.4 else "-" if port.light < -14.4 else ""


def _transceivers(view: View) -> Iterator[str]:
    yield f"If device is externally calibrated, only calibrated values are printed.\n{_DOM_LEGEND}"
    yield "NA or N/A: not applicable, Tx: transmit, Rx: receive.\nmA: milliamperes, dBm: decibels (milliwatts).\n"
    yield "                                 Optical   Optical\n           Temperature  Voltage  Tx Power  Rx Power"
    yield "Port       (Celsius)    (Volts)  (dBm)     (dBm)\n---------  -----------  -------  --------  --------"
    for port in view.node.ports:
        if port.has_optic:
            yield f"{short_name(port.name):<9}    31.5       3.29      -2.2 {port.light:>9.1f} {_alarm(port):<2}"


def _transceiver_detail(view: View) -> Iterator[str]:
    yield f"mA: milliamperes, dBm: decibels (milliwatts), NA or N/A: not applicable.\n{_DOM_LEGEND}"
    yield "A2D readouts (if they differ), are reported in parentheses.\nThe threshold values are calibrated."
    for above, title, unit, value, limits in (
        ("", "Temperature", "(Celsius)", 31.5, (75.0, 70.0, 0.0, -5.0)),
        ("", "Voltage", "(Volts)", 3.29, (3.63, 3.46, 3.13, 2.97)),
        ("Optical", "Transmit Power", "(dBm)", -2.2, (3.5, 0.5, -8.2, -12.2)),
        ("Optical", "Receive Power", "(dBm)", None, (3.5, 0.5, -14.4, -18.4)),
    ):
        yield f"\n           {above:<17}  High Alarm  High Warn  Low Warn   Low Alarm"
        yield f"           {title:<17}  Threshold   Threshold  Threshold  Threshold"
        yield f"Port       {unit:<17}  {unit:<10}  {unit:<9}  {unit:<9}  {unit}"
        yield "---------  -----------------  ----------  ---------  ---------  ---------"
        for port in view.node.ports:
            if port.has_optic:
                reading = f"{port.light:>6} {_alarm(port)}" if value is None else f"{value:>6}"
                yield f"{short_name(port.name):<11}{reading:<14}" + "".join(f"{limit:>11}" for limit in limits)


def _power(view: View) -> Iterator[str]:
    budget, used = view.node.hardware.poe_watts, sum(port.drawn_watts for port in view.node.ports)
    if not budget:
        raise RejectedError
    yield "\nModule   Available     Used     Remaining\n          (Watts)     (Watts)    (Watts)"
    yield f"------   ---------   --------   ---------\n1{budget:>16.1f}{used:>11.1f}{budget - used:>12.1f}"
    yield "Interface Admin  Oper       Power   Device              Class Max\n                            (Watts)"
    yield "--------- ------ ---------- ------- ------------------- ----- ----"
    for port in view.node.ports:
        if port.poe:
            watts = port.drawn_watts
            oper = {"overload": "faulty", "denied": "power-deny"}.get(port.poe_fault, "on" if watts else "off")
            device = "n/a" if not watts else "IP Phone 8841" if port.voice_vlan else "Ieee PD"
            grade = "n/a" if not watts else 4 if watts > 13 else 2
            yield f"{short_name(port.name):<9} auto   {oper:<10} {watts:<7.1f} {device:<19} {grade:<5} 30.0"


COMMANDS: dict[str, Handler] = {
    "show interfaces": lambda view: (line for port in ordered(view) for line in _detail(view, port)),
    "show interfaces *": lambda view, name: _detail(view, named(view, name)),
    "show interfaces * *": lambda view, kind, number: _detail(view, named(view, kind + number)),
    "show interfaces status": _statuses,
    "show interfaces status err-disabled": _err_disabled,
    "show interfaces description": _descriptions,
    "show interfaces counters errors": _errors,
    "show interfaces transceiver": _transceivers,
    "show interfaces transceiver detail": _transceiver_detail,
    "show power inline": _power,
}
