"""Requests to Elasticsearch and OpenSearch. Nothing here knows of language."""
