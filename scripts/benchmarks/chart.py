"""Draw quality against speed from the tables of docs/benchmarks.md.

Usage: python -m scripts.benchmarks.chart
"""

from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[2] / "docs"


def figures(page: str, corner: str, label: str) -> dict[str, float]:
    """The numbers in one row of the first table whose header starts with `corner`, by column."""
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in page.splitlines() if line.startswith("|")]
    start = next(number for number, row in enumerate(rows) if row[0] == corner)
    row = next(row for row in rows[start:] if row[0] == label)
    return {name: float(cell.replace(",", "").rstrip("×")) for name, cell in zip(rows[start][1:], row[1:], strict=True)}


def main() -> None:
    page = (DOCS / "benchmarks.md").read_text(encoding="utf-8")
    quality, speed = figures(page, "F1@10, English", "**mean**"), figures(page, "words a second", "news")
    points = {name: (speed[name], quality[name]) for name in speed.keys() & quality.keys()}
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, (words, f1) in points.items():
        axes.scatter(words / 1000, f1, color="#1f5fbf" if name in ("es-ake", "no profile") else "#777777")
        above = -15 if name == "no profile" else 7
        axes.annotate(name, (words / 1000, f1), xytext=(0, above), textcoords="offset points", ha="center")
    axes.set(
        xlabel="thousand words a second, news, one core",
        ylabel="mean F1@10, unseen collections",
        xlim=(0, 1.25 * max(words for words, _ in points.values()) / 1000),
        ylim=(0, 20),
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/quality-speed.png", dpi=110)


if __name__ == "__main__":
    main()
