"""Plots as SVG. This is the only user of matplotlib, which is optional."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from clinfo_plus.formats.text import printable
from clinfo_plus.profile.declaration import Plot
from clinfo_plus.profile.kinds import size_of

_INK = "#1f6fb2"


def svg(plot: Plot) -> bytes:
    figure = Figure(figsize=(4.8, 2.9), layout="constrained")
    axes = figure.subplots()
    if not plot.places:
        labels = [printable(label).replace("$", r"\$") for label in plot.labels]
        axes.bar(range(len(labels)), plot.values, color=_INK, tick_label=labels)
        axes.tick_params("x", labelsize=7.5 if len(labels) > 9 else 9)
    elif plot.places[0]:
        axes.loglog(plot.places, plot.values, ".-", color=_INK)
        axes.set_xscale("log", base=2)
        axes.set_xticks([4096 << power for power in range(0, 16, 3)])
        axes.xaxis.set_major_formatter(FuncFormatter(lambda size, _: size_of(size)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(FuncFormatter(_some_minor_ticks))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.tick_params(which="both", labelsize=9)
    else:
        axes.plot(plot.places, plot.values, ".", color=_INK)
    axes.set(xlabel=plot.across, ylabel=plot.unit)
    axes.spines[["top", "right"]].set_visible(False)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def _some_minor_ticks(value: float, _position: int) -> str:
    return f"{value:g}" if f"{value:e}"[0] in "25" else ""
