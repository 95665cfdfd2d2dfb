"""Where the user's own pip and conda fetch from, since a first download must go the same way."""

import configparser
import os
import sys
from pathlib import Path
from typing import Any

import platformdirs

TIMEOUT = 30  # Seconds without an answer.


def pip_settings() -> dict[str, str]:
    """Return pip's settings, from its files and then its variables, in pip's own order."""
    name = "pip.ini" if os.name == "nt" else "pip.conf"
    shared = platformdirs.site_config_dir("pip", False, multipath=True).split(os.pathsep)
    home = Path.home()
    own = platformdirs.user_config_path("pip", False, roaming=True)
    folders = (
        *map(Path, (*shared, "/etc")),
        home / ".pip",
        home / ".config" / "pip",
        own,
        Path(sys.prefix),
    )
    paths = [folder / name for folder in folders]
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    files = configparser.RawConfigParser()
    files.read([] if chosen == os.devnull else [*paths, chosen], encoding="utf-8")
    sections = (section for section in ("global", "install") if files.has_section(section))
    settings = [pair for section in sections for pair in files.items(section)]
    for prefix in "UV_", "PIP_":
        settings += [
            (k.removeprefix(prefix), v) for k, v in os.environ.items() if k.startswith(prefix)
        ]
    found = {name.lower().replace("_", "-"): value for name, value in settings if value}
    return {"index-url": found.get("default-index", "")} | found


def conda_forge() -> str:
    """Return the channel's address as conda's settings give it, or else its name."""
    import yaml

    home = Path.home()
    folders = (
        "/etc/conda",
        os.environ.get("CONDA_PREFIX", home),
        home / ".config" / "conda",
        home / ".conda",
        home,
    )
    paths = [
        Path(folder, name) for folder in folders for name in ("condarc", ".condarc", ".mambarc")
    ]
    settings: dict[str, Any] = {}
    for path in filter(Path.is_file, [*paths, Path(os.environ.get("CONDARC", ""))]):
        settings |= yaml.safe_load(path.read_bytes()) or {}
    name = "conda-forge"
    listed = [str(channel).rstrip("/") for channel in settings.get("channels") or ()]
    addresses = [
        *(settings.get("mirrored_channels") or {}).get(name, ()),
        *(channel for channel in listed if channel.endswith(f"/{name}")),
    ]
    custom = (settings.get("custom_channels") or {}).get(name)
    if alias := custom or os.environ.get("CONDA_CHANNEL_ALIAS") or settings.get("channel_alias"):
        addresses.append(f"{alias.rstrip('/')}/{name}")
    return str(next(iter(addresses), name))
