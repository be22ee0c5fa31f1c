"""Oclgrind's log."""

import re

# A compare-and-swap loop starts from a plain load, which its exchange checks.
_FIRST_GUESS = r"Read-write data race(?=.*= load volatile )(?=.*_cmpxchg)"


def faults(log):
    """Each report's first line and its kernel, but for those about that one read."""
    reports = re.findall(r"^\S.*\n(?:(?:[ \t].*)?\n)*", log.read_text(), re.MULTILINE)
    return [
        (report.partition("\n")[0], kernel[1])
        for report in reports
        if (kernel := re.search(r"Kernel: (\w+)", report))
        and not re.match(_FIRST_GUESS, report, re.DOTALL)
    ]
