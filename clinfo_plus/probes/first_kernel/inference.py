"""The driver reports these values."""

from clinfo_plus.profile.model import Finding, Findings


def infer(claims: dict[str, int | None]) -> Findings:
    unsaid = Finding.unknown("the driver does not say")
    return {key: unsaid if n is None else Finding.reported(n) for key, n in claims.items()}
