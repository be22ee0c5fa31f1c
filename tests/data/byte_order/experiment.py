"""A kernel stores a word whose bytes all differ."""

from pathlib import Path

from clinfo_plus.device.session import Session


def measure(session: Session) -> list[int]:
    bench, out = session.bench, session.bench.output(1)
    bench.run(bench.kernel(Path(__file__).with_name("word.cl"), "store_word"), (1,), (1,), out)
    return list(bench.read(out, "uint8").tolist())
