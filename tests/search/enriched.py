"""Indices that look enriched, with keywords of the test's choosing."""

from es_ake.cluster.mappings import marked_properties
from es_ake.text.keys import facet_value

NAMES = {"keywords": "ake_keywords", "labels": "ake_labels", "context": "ake_context", "concepts": "ake_concepts"}
NAMES |= {"topics": "ake_topics", "all_topics": "ake_all_topics"}


def document(title, text, *keywords, **fields):
    values = [facet_value(keyword) for keyword in keywords]
    return {"title": title, "text": text, "ake_keywords": values, "ake_labels": keywords, **fields}


def enriched(indices, documents, shards=3, properties=None):
    mappings = {"properties": marked_properties(NAMES) | (properties or {})}
    return indices.create(documents, shards=shards, mappings=mappings)


SPACE = {"ake_topics": ["Space"], "ake_all_topics": ["Space"]}
SCIENCE = [
    document(
        "Neural networks on Mars",
        "<nav>Menu</nav><p>A rover steers by a <b>neural network</b>, says NASA.</p>",
        *("Neural Networks", "NASA", "rover"),
        ake_context=["computer_science"],
        ake_concepts=["cso:neural networks", "cso:machine learning"],
        ake_topics=["Mars"],
        ake_all_topics=["Mars", "Space"],
        url="https://example.org/mars",
    ),
    document(
        "Pruning",
        "Small neural networks run in C++ on a rover.",
        *("neural networks", "C++", "rover"),
        ake_context=["computer_science"],
        ake_concepts=["cso:neural networks", "cso:machine learning"],
        url="javascript:alert(1)",
    ),
    document("Boosting", "Trees vote.", "decision trees", ake_concepts=["cso:decision trees", "cso:machine learning"]),
    document("Wheat from orbit", "NASA maps wheat.", "NASA", "wheat", ake_context=["agriculture"], **SPACE),
    document("Budgets", "Nasa asks for more.", "Nasa", "budget", ake_context=["economics"]),
    *(document(f"Harvest {n}", f"Wheat harvest number {n}.", "wheat", "harvest") for n in range(20)),
]
