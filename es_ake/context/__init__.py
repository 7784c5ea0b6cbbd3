"""Which subjects a document is about, and so which thesauri serve it."""

from es_ake.context.classifier import Classifier
from es_ake.context.store import load_classifier

__all__ = ["Classifier", "load_classifier"]
