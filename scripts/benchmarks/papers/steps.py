"""Altuncu et al., section 5: five methods by eight combinations of steps, and manual against automatic context."""

from itertools import compress, product
from pathlib import Path
from statistics import mean

import numpy as np

from es_ake import Extractor, RefusedError
from es_ake.methods.unsupervised.common.steps import PAPER_STEPS
from es_ake.settings import Steps
from scripts.benchmarks.recipes import CONTEXT_OF, f1_by_steps
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, read_set

REPORTED_LIFTS = {"yake": 23.7, "kpminer": 21.3, "rakun": 53.8, "lexrank": 20.1, "sifrank": 10.2}
COMBINATIONS = {
    "+".join(compress("PTW", switches)) or "none": Steps(*switches)
    for switches in sorted(product((True, False), repeat=3), key=sum)
}
VERSIONS = {"paper": "The paper's pattern and factors", "tuned": "Each method's own pattern and factors"}
CHOICES = {
    **{("paper", name): PAPER_STEPS.updated(steps.as_dict()) for name, steps in COMBINATIONS.items()},
    **{("tuned", name): steps for name, steps in COMBINATIONS.items()},
    "default": Steps(),
}
PLAIN = ("paper", "none")


def print_steps(folder: Path, heat_map: Path | None) -> None:
    sets = {name: read_set(folder, "dev", name) for name in ENGLISH_SETS}
    manual = {name: Extractor(context=CONTEXT_OF.get(name, "none")) for name in sets}
    if missing := {"wikipedia", "agrovoc", "mesh", "cso", "stw"} - manual["inspec"].vocabularies.keys():
        raise RefusedError(f"Run `es-ake vocab install` first. Missing: {', '.join(sorted(missing))}.")
    results = {}
    for method in REPORTED_LIFTS:
        extractor = Extractor(method=method, language="en")
        results[method] = {name: f1_by_steps(extractor, sets[name], CHOICES, manual[name]) for name in sets}

    def f1(method: str, choice: object, context: str = "auto", names=sets) -> float:
        return mean(results[method][name][context, choice] for name in names)

    def lift(method: str, choice: object) -> float:
        return 100 * f1(method, choice) / f1(method, PLAIN) - 100

    grids = {}
    for version, title in VERSIONS.items():
        grids[title] = [[f1(method, (version, name)) for name in COMBINATIONS] for method in results]
        print_table([title, *COMBINATIONS], ([method, *row] for method, row in zip(results, grids[title], strict=True)))

    lifts = {
        method: [reported, max(lift(method, ("paper", name)) for name in COMBINATIONS), lift(method, "default")]
        for method, reported in REPORTED_LIFTS.items()
    }
    lifts["mean"] = np.mean(list(lifts.values()), axis=0).tolist()
    header = ["lift, %", "reported", "the paper's steps, best combination", "default steps"]
    print_table(header, ([method, *row] for method, row in lifts.items()))

    print_table(
        ["none → default", *results],
        (
            [name, *(f"{f1(m, PLAIN, names=[name]):.1f} → {f1(m, 'default', names=[name]):.1f}" for m in results)]
            for name in sets
        ),
    )

    columns = {
        "no steps": (PLAIN, "auto", CONTEXT_OF),
        "T, manual": (("paper", "T"), "manual", CONTEXT_OF),
        "T, automatic": (("paper", "T"), "auto", CONTEXT_OF),
        "default, manual": ("default", "manual", CONTEXT_OF),
        "default, automatic": ("default", "auto", CONTEXT_OF),
        "all sets, manual": ("default", "manual", sets),
        "all sets, automatic": ("default", "auto", sets),
    }
    rows = ([method, *(f"{f1(method, *column):.2f}" for column in columns.values())] for method in results)
    print_table([f"the {len(CONTEXT_OF)} sets with a context", *columns], rows)
    if heat_map:
        draw_heat_map(grids, heat_map)


def draw_heat_map(grids: dict[str, list[list[float]]], path: Path) -> None:
    """Each cell shows F1@10, and is coloured by its lift over the method alone."""
    from matplotlib.figure import Figure

    scores = np.array(list(grids.values()))
    lifts = 100 * scores / scores[..., :1] - 100
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    panels = figure.subplots(1, len(grids), sharey=True)
    for panel, title, panel_scores, panel_lifts in zip(panels, grids, scores, lifts, strict=True):
        image = panel.imshow(panel_lifts, cmap="Blues", vmin=0, vmax=lifts.max(), aspect="auto")
        panel.set_title(title)
        panel.set_xticks(range(len(COMBINATIONS)), COMBINATIONS)
        panel.set_yticks(range(len(REPORTED_LIFTS)), REPORTED_LIFTS)
        for (row, column), score in np.ndenumerate(panel_scores):
            colour = "white" if panel_lifts[row, column] > 0.6 * lifts.max() else "black"
            panel.text(column, row, f"{score:.1f}", ha="center", va="center", color=colour)
    figure.supxlabel("Mean F1@10. P: part-of-speech filter, T: thesaurus, W: Wikipedia", fontsize="medium")
    figure.colorbar(image, ax=panels, label="lift, %")
    figure.savefig(path, dpi=90)
