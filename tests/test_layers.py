"""Data flows one way, so imports do too. Those inside functions and those for types count like any other."""

import ast
from graphlib import TopologicalSorter
from itertools import combinations
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "es_ake"
BASE = "errors processes results grouping numeric settings files"
ENGINE = "text candidates vocabulary context profile methods pipeline topics extractor batches rescoring"
# A part may import those that stand before it in one of these lines, and no others.
ORDERS = [
    f"{BASE} {ENGINE} evaluation facet_evaluation training compiling worker cli",
    "errors settings cluster worker cli __main__",
    "cluster search web cli",
    f"{BASE} search web cli __main__",
    "text vocabulary search",
    "errors text profile normalizing",
    "search normalizing",
    "worker.settings worker.report worker.metrics worker.enricher worker.planning worker.execution worker.commands",
    "methods.base methods.default methods.tuned",
    "methods.base methods.unsupervised methods.plugins",
]
ALLOWED = {(later, earlier) for order in ORDERS for earlier, later in combinations(order.split(), 2)}


def name_of(file):
    return ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


def imports_of(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                if dotted.startswith("es_ake."):
                    name = dotted.removeprefix("es_ake.")
                    yield name if name in FILES else name.rpartition(".")[0] or "__init__"


def is_allowed(module, imported):
    """The package's own `__init__`, and that of the methods, are lists of everything in them."""
    if module == "__init__" or (module == "methods" and imported.startswith("methods.")):
        return True
    is_inside = any(module.startswith(f"{part}.") and imported.startswith(part) for part in ("methods", "worker"))
    depth = 2 if is_inside else 1
    own, other = (".".join(name.split(".")[:depth]) for name in (module, imported))
    return own == other or (own, other) in ALLOWED


FILES = {name_of(file): file for file in PACKAGE.rglob("*.py")}
IMPORTS = {name: set(imports_of(file.read_bytes())) for name, file in FILES.items()}


def test_each_part_imports_only_those_before_it():
    assert [(name, each) for name, imported in IMPORTS.items() for each in imported if not is_allowed(name, each)] == []


def test_no_modules_import_each_other():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= IMPORTS.keys() != set()  # A cycle raises.


def test_an_import_against_the_flow_is_noticed():
    [imported] = imports_of("def late():\n    from es_ake.methods.tuned.ranker import TunedRanker")
    assert is_allowed("training.profiles.trainer", imported)
    assert not any(
        is_allowed(name, imported) for name in ("profile.tag_model", "methods.default.ranker", "cluster.bulk")
    )
