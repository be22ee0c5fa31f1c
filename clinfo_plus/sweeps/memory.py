"""Loads and stores of vectors."""

from collections.abc import Iterator

from clinfo_plus.sweeps.table import FLOATS, INTEGERS, VECTORS, Sweep

# Every other sweep loads and stores in this way, and is not to blame where that fails.
CONTROL = "vector_copy"


def sweeps() -> Iterator[Sweep]:
    rows = [Sweep(CONTROL, [f"{e}n"], f"{e}n", lambda a: a, "{a}") for e in (*INTEGERS, *FLOATS)]
    yield from rows
    codes = {"vload": "vload{n}(i, {source})", "vstore": "vstore{n}({a}, i, {target});"}
    for name, code in codes.items():
        yield from (row._replace(name=name, code=code, widths=VECTORS, packed=True) for row in rows)
