"""The sample documents, tagged with a shelf that the text never names and with listed terms that it does."""

import json
from pathlib import Path

DOCUMENTS_FILE = Path(__file__).parents[1] / "scripts/samples/documents.jsonl"
SHELVES = ["Agronomy & Husbandry", "Clinical Sciences", "Informatics", "Political Economy"]
# The last two are words that no default keyword could be.
TERMS = ["soil erosion", "crop yield", "drought", "blood pressure", "machine learning", "inflation", "slowly", "cheap"]


def tagged_records():
    records = [json.loads(line) for line in DOCUMENTS_FILE.read_bytes().splitlines()]
    for number, record in enumerate(records):
        text = f"{record['title']} {record['text']}".lower()
        record["tags"] = SHELVES[number // 12 : number // 12 + 1] + [term for term in TERMS if term in text]
    return records


RECORDS = tagged_records()
DOCUMENTS = [[record["title"], record["text"]] for record in RECORDS]
TAGS = [record["tags"] for record in RECORDS]
