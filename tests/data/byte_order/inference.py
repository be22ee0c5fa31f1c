"""The first byte tells the order."""

from clinfo_plus.probes.byte_order import KEY, METHOD

from clinfo_plus.profile.model import Finding, Findings


def infer(found: list[int]) -> Findings:
    order = {(4, 3, 2, 1): "little", (1, 2, 3, 4): "big"}.get(tuple(found))
    return {KEY: Finding.measured(order, METHOD) if order else Finding.unknown("no order fits")}
