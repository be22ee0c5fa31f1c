"""We only ask the driver: setting off a watchdog can take the display with it."""

from clinfo_plus.device.session import Session


def measure(session: Session) -> bool | None:
    return session.bench.claims.watchdog
