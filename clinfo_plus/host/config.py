"""The settings, and the files that they are layered from."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from clinfo_plus.host import paths
from clinfo_plus.profile.model import EMPTY


class Config(NamedTuple):
    timeout: float = 120
    depth: str = "quick"
    check_interval: float = 60
    environment: Mapping[str, str] = EMPTY
    skip: tuple[str, ...] = ()
    default_device: str | None = None
    expect: Mapping[str, int] = EMPTY
    overrides: Mapping[str, Mapping[str, Any]] = EMPTY
    exports: Mapping[str, str] = EMPTY
    health_interval: float | None = None
    health_tolerance: float = 0.1
    # Other work on the host can take 30% off a healthy link. One that lost lanes loses half.
    health_transfer_tolerance: float = 0.35
    health_cpu_rates: bool = False

    def driver_environment(self) -> dict[str, str]:
        return {**os.environ, **self.environment}


def sources(argument: str | None) -> list[Path]:
    """The files to read, weakest first."""
    if named := paths.named_config(argument):
        return [named]
    drop_ins = sorted((paths.SYSTEM_CONFIG.parent / "conf.d").glob("[!.]*.yaml"))
    return [
        p for p in (paths.SYSTEM_CONFIG, *drop_ins, paths.user_config()) if p and os.path.exists(p)
    ]


def load(argument: str | None) -> Config:
    """A later file's mappings are merged into an earlier one's; other settings are replaced."""
    settings: dict[str, Any] = {}
    for path in sources(argument):
        # Imported here because PyYAML is a large part of a probe that has nothing to do.
        from clinfo_plus.host import config_file

        settings = _merge(settings, config_file.read(path))
    return Config(**settings)


def _merge(weak: dict[str, Any], strong: dict[str, Any]) -> dict[str, Any]:
    shared = [key for key in strong if isinstance(weak.get(key), dict)]
    nested = {key: _merge(weak[key], strong[key]) for key in shared}
    return {**weak, **strong, **nested}
