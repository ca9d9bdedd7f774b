"""Learning curves as a picture."""

import io
from collections.abc import Mapping, Sequence


def plot_curves(title: str, seeds: Mapping[int, Mapping[str, Sequence[float]]]) -> bytes:
    """A PNG with a panel for each part of a model and a line for each seed."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    parts = list(dict.fromkeys(part for curves in seeds.values() for part in curves))
    across = min(len(parts), 3)
    down = -(-len(parts) // across)
    figure = Figure((max(6, 4 * across), 0.4 + 3 * down), layout="constrained")
    figure.suptitle(title, parse_math=False)
    for number, part in enumerate(parts, 1):
        axes = figure.add_subplot(down, across, number, title=part, xlabel="epoch")
        for colour, (seed, curves) in enumerate(seeds.items()):
            if costs := curves.get(part):
                epochs, best = range(1, len(costs) + 1), [costs.index(min(costs))]
                axes.plot(epochs, costs, f"C{colour % 10}o-", markevery=best, label=f"seed {seed}")
        axes.set_ylabel("dev cost (dot: lowest)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
