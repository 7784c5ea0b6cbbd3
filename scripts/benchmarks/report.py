"""How benchmarks print their figures."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table as its rows arrive. Floats get one decimal, and integers thousands separators."""
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        cells = (
            f"{cell:.1f}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell for cell in row
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print()
