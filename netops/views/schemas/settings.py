"""What most networks set alike on every device."""

from typing import Literal

from netops.views.record import Record, row_type

SettingName = Literal[
    "ntp", "dns", "syslog", "snmp_host", "radius", "tacacs", "user", "time_zone", "summer_time",
    "ssh", "ssh_from", "telnet", "http", "https", "ftp", "api", "api_ssl", "winbox",
]  # fmt: skip
FIRMWARE = "firmware"  # from `facts`, where `drift` and `diff` set it beside these
SWITCHES = ("summer_time", "ssh", "telnet", "http", "https", "ftp", "api", "api_ssl", "winbox")
NONE = "none"
NOT_READ = "not read"
ANY = "any"


@row_type
class Setting(Record):
    """One value of a setting: a server, a local user, the time zone, or whether a management service is `on`.

    A setting with several values has a row for each. `snmp_host` receives traps. `ssh_from` is a source that may log
    in, or `any`. `time_zone` is the offset outside summer, such as `UTC-05:00`. No row holds a secret.
    """

    view = "settings"
    key = ("setting", "value")
    compact = ("setting", "value", "detail")

    setting: SettingName
    value: str  # `none` if the device has none in force, and `not read` if Palapa could not tell
    detail: str | None = None  # such as the VRF, a user's rights, or why it is none or not read
