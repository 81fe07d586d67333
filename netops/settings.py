"""The `network` section of the config."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from netops.errors import InputError
from netops.guard import read_extensions


class NetworkSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    enabled: bool = True  # False switches off all device access.
    inventory_path: Path = Path("inventory.yaml")  # The list of devices.
    templates_dir: Path = Path("templates")  # Your own TextFSM templates.
    whitelist_extend: dict[str, list[str]] = Field(default_factory=dict)  # More commands that only read, by platform.
    max_connections: int = Field(100, ge=1)  # Devices served at once.
    read_timeout: float = Field(60, gt=0)  # Seconds for a command. After two timeouts, a device's others are `skipped`.
    connect_timeout: float = Field(10, gt=0)  # Seconds until the server's first bytes.
    login_timeout: float = Field(30, gt=0)  # Seconds for each of the handshake, the password and the first prompt.
    idle_timeout: float = Field(120, gt=0)  # Seconds until an unused connection is closed.
    # Million bytes of one output. More is a `device_error`, with the first MB and no rows.
    max_output_mb: float = Field(32, gt=0)
    scripts_enabled: bool = False  # True lets the model run skills' scripts.
    # Seconds, 5 or more. With it, the dashboard watches from its start.
    poll_interval: float | None = Field(None, ge=5)

    @field_validator("whitelist_extend", mode="before")
    @classmethod
    def _by_platform(cls, section: object) -> dict[str, list[str]]:
        try:
            return read_extensions(section)
        except InputError as error:
            raise ValueError(str(error)) from None
