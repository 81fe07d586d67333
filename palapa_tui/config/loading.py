"""Which config file counts, and the variables beside it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from netops.checks.settings import Accepted
from netops.errors import InputError
from netops.files.text import read_text, rewrite
from netops.files.yaml_editing import edited, spelled
from netops.files.yaml_reading import YamlDocument
from palapa_tui.config import trust
from palapa_tui.config.reading import absolute, read_config
from palapa_tui.config.sections import Config, ConfigError

_NAME = "config.yaml"
_MODEL_SECTION = re.compile(r"^[\"']?model[\"']?[ \t]*:", re.MULTILINE | re.IGNORECASE)


def palapa_home() -> Path:
    return absolute(os.environ.get("PALAPA_HOME") or "~/.palapa", Path()).absolute()


def load_config(explicit: Path | None = None) -> Config:
    """`explicit`, else ./config.yaml if it has a `model` section and may be trusted, else the home folder's."""
    home = palapa_home()
    with _as_config_error():
        env, warnings = _environment(home / ".env")
        if explicit:
            config = _load(absolute(explicit, Path()).absolute(), home, env)
        elif local := _local_document(home):
            config = _read(local, home, env)
            risky = _risky_keys(config)
            if risky and not trust.is_accepted(Path(local.source), local.text, home):
                warnings.append(
                    f"{local.source} is ignored until you accept it, because it changes {', '.join(risky)}. "
                    "Read it, then run `palapa config accept` or name it with --config."
                )
                config = _home_config(home, env)
        else:
            config = _home_config(home, env)
    return config.model_copy(update={"warnings": warnings + config.warnings})


def accept_local_config() -> tuple[Path, list[str]]:
    """Let ./config.yaml count for as long as it is unchanged. Returns its path and the keys that needed this."""
    home = palapa_home()
    with _as_config_error():
        local = _local_document(home)
        if local is None:
            raise ConfigError(
                "There is nothing to accept: this folder has no config.yaml of its own with a `model` section."
            )
        risky = _risky_keys(_read(local, home, _environment(home / ".env")[0]))
        trust.accept(Path(local.source), local.text, home)
    return Path(local.source), risky


def save_model(config: Config, base_url: str, name: str, reasoning_effort: str | None = None) -> Path:
    """Write the choice of model to the config file in use, or to a new one in the home folder."""

    def choose(top: Any) -> None:
        section = _section(top, "model")
        url_key = spelled(section, "base_url")
        if base_url != config.model.base_url or "${" not in str(section.get(url_key)):
            section[url_key] = base_url
        section[spelled(section, "name")] = name
        if reasoning_effort:
            section[spelled(section, "reasoning_effort")] = reasoning_effort

    return _edit(config, config_path(config), choose)


def save_accepted(config: Config, path: Path, rule: Accepted) -> Path:
    """Add a rule to `checks.accepted` in that file."""
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    def add(top: Any) -> None:
        section = _section(top, "checks")
        key = spelled(section, "accepted")
        if not isinstance(written := section.get(key), list):
            section[key] = [written] if written else []
        # Unquoted, a port called 1:10 would be read back as a number.
        fields = rule.model_dump(mode="json", exclude_defaults=True)
        section[key].append({name: DoubleQuotedScalarString(value) for name, value in fields.items()})

    return _edit(config, path, add)


def config_path(config: Config) -> Path:
    """The config file in use, or where a new one goes."""
    return config.source or config.home / _NAME


def _section(top: Any, name: str) -> Any:
    key = spelled(top, name)
    if not isinstance(top.get(key), dict):
        top[key] = {}
    return top[key]


def _edit(config: Config, path: Path, choose: Callable[[Any], None]) -> Path:
    """The file is left as it is unless the new text is a valid config."""

    def change(text: str) -> str:
        old = YamlDocument(text, path)
        before = _read(old, config.home, config.env)
        new = YamlDocument(edited(old, choose), path)
        _read(new, config.home, {key: value for key, value in config.env.items() if key != "PALAPA_BASE_URL"})
        # The user's own choice must not turn a ./config.yaml that counted into one that is ignored.
        local = path.name == _NAME and path.parent != config.home
        if local and (trust.is_accepted(path, text, config.home) or not _risky_keys(before)):
            trust.accept(path, new.text, config.home)
        return new.text

    with _as_config_error():
        rewrite(path, change)
    return path


@contextmanager
def _as_config_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ConfigError(str(error)) from None
    except OSError as error:
        raise ConfigError(f"Cannot read {error.filename or 'the current folder'}: {error.strerror}.") from None


def _read(document: YamlDocument, home: Path, env: Mapping[str, str]) -> Config:
    path = Path(document.source)
    return read_config(document, path.parent, home, env).model_copy(update={"source": path})


def _load(path: Path, home: Path, env: Mapping[str, str]) -> Config:
    return _read(YamlDocument(read_text(path), path), home, env)


def _defaults(home: Path, env: Mapping[str, str]) -> Config:
    return read_config(YamlDocument("", "the defaults"), home, home, env)


def _home_config(home: Path, env: Mapping[str, str]) -> Config:
    return _load(home / _NAME, home, env) if os.path.lexists(home / _NAME) else _defaults(home, env)


def _risky_keys(config: Config) -> list[str]:
    trusted = defaults = _defaults(config.home, config.env)
    with suppress(InputError, ConfigError):
        trusted = _home_config(config.home, config.env)
    return trust.risky_keys(config, trusted, defaults)


def _local_document(home: Path) -> YamlDocument | None:
    """./config.yaml if it is meant for Palapa. Another program's, even a broken one, is none of our business."""
    text = ""
    try:
        path = Path(_NAME).absolute()
        if not path.is_file() or path.resolve() == (home / _NAME).resolve():
            return None
        text = read_text(path)
        document = YamlDocument(text, path)
    except (InputError, OSError):
        if _MODEL_SECTION.search(text):
            raise
        return None
    top = document.data
    return document if isinstance(top, dict) and isinstance(top.get(spelled(top, "model"), ""), dict | None) else None


def _environment(path: Path) -> tuple[dict[str, str], list[str]]:
    """The process's variables over those of .env, which stay out of os.environ and so out of child processes."""
    if not path.is_file():
        return dict(os.environ), []
    from palapa_tui.config import envfile

    saved, warnings = read_text(path), []
    for line in envfile.assignments(saved):
        if line.error or (line.key and line.value is None):
            text = line.original.string
            number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            warnings.append(f"{path}, line {number} is ignored. Write it as NAME=value, and close any quotes.")
    return envfile.variables(saved) | dict(os.environ), warnings[:20]
