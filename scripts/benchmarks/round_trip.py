"""Load, enrich and facet each English dev set through the command line, and check that nothing else changed.

Usage: python -m scripts.benchmarks.round_trip KEYWORD_SETS URL

Vocabularies come from ES_AKE_HOME.
"""

import json
import subprocess
import sys
import uuid
from pathlib import Path

from es_ake import connect
from es_ake.evaluation import f1_at
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, read_set


def round_trip(folder: Path, url: str, name: str) -> list[object]:
    def es_ake(*arguments: object) -> dict:
        command = [sys.executable, "-m", "es_ake", *map(str, arguments), "--url", url, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])

    cluster, index = connect(url), f"round-trip-{uuid.uuid4().hex}"
    documents = {str(document["id"]): document for document in read_set(folder, "dev", name)}
    fields = [f"--field={field}" for field in ("title", "text") if any(field in found for found in documents.values())]
    es_ake("load", folder / "dev" / f"{name}.jsonl.xz", "--index", index, "--id-field", "id")
    try:
        first, second = es_ake("enrich", index, *fields), es_ake("enrich", index, *fields)
        top = es_ake("facets", index)["buckets"][0]
        sources = {hit["_id"]: hit["_source"] for hit in cluster.search(index, {"size": 10_000})["hits"]["hits"]}
    finally:
        es_ake("index", "strip", index, "--yes")
        cluster.request("DELETE", f"/{index}")
    changed = sum(
        {key: value for key, value in sources[id_].items() if not key.startswith("ake_")}
        != {key: value for key, value in document.items() if key != "input"}
        for id_, document in documents.items()
    )
    f1 = f1_at([found["keywords"] for found in documents.values()], [sources[id_]["ake_labels"] for id_ in documents])
    return [name, len(documents), first["written"], second["written"], changed, f1, f"{top['value']} ({top['count']})"]


if __name__ == "__main__":
    header = ["set", "documents", "written", "written again", "otherwise changed", "F1@10", "top facet"]
    print_table(header, (round_trip(Path(sys.argv[1]), sys.argv[2], name) for name in ENGLISH_SETS))
