"""Making and reading checks."""

from collections.abc import Iterable

from clinfo_plus.profile.model import Check


def verdict(name: str, flaw: str | None, otherwise: str = "") -> Check:
    return Check(name, "failed", flaw) if flaw else Check(name, "passed", otherwise)


def first_failure(checks: Iterable[Check]) -> str | None:
    return next((f"{check.name}: {check.detail}" for check in checks if check.failed), None)
