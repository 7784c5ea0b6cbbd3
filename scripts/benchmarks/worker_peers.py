"""What `es-ake enrich` is measured against: a worker that extracts nothing, and the script that a user would write."""

import functools
import json
import multiprocessing
import os
import sys

import msgspec

KEYWORDS = [f"keyword number {number}" for number in range(10)]
MAPPING = {"properties": {"keywords": {"type": "keyword"}}}


def nothing(index):
    """One sequential client: the cursor, and guarded updates of ten fixed keywords."""
    from es_ake.cluster.connection.transport import connect, path
    from es_ake.cluster.indices import resolve
    from es_ake.cluster.reader import IndexReader, SeqNoRange
    from es_ake.cluster.write.actions import updating
    from es_ake.cluster.write.bulk import send_bulk

    cluster, written = connect(), 0
    cluster.request("PUT", path(index, "_mapping"), MAPPING)
    reader = IndexReader(cluster, resolve(cluster, index)[0])
    for hits in reader.pages(SeqNoRange(0, -1, reader.last_seq_no()), 500):
        actions = [updating(hit, {"keywords": KEYWORDS}) for hit in hits if msgspec.json.decode(hit.source)["text"]]
        written += sum(not item.error for item in send_bulk(cluster, index, actions))
    return written


def yake_update(hit):
    keywords = [phrase for phrase, _ in yake_extractor().extract_keywords(hit["_source"]["text"])]
    return {"_op_type": "update", "_index": hit["_index"], "_id": hit["_id"], "doc": {"keywords": keywords}}


@functools.cache
def yake_extractor():
    from yake import KeywordExtractor

    return KeywordExtractor(top=10)


def yake(index):
    from opensearchpy import OpenSearch, helpers

    client = OpenSearch(os.environ["ES_AKE_URL"], timeout=60)
    client.indices.put_mapping(index=index, body=MAPPING)
    with multiprocessing.Pool(2) as pool:
        updates = pool.imap_unordered(yake_update, helpers.scan(client, index=index, scroll="30m"), chunksize=50)
        return helpers.bulk(client, updates)[0]


if __name__ == "__main__":
    print(json.dumps({"written": {"nothing": nothing, "yake": yake}[sys.argv[1]](sys.argv[2])}))
