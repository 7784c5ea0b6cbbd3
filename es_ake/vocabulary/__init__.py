"""Wikipedia titles and thesauri as memory-mapped tries. Building and downloading are imported only when asked for."""

from es_ake.vocabulary.vocabulary import Vocabulary, installed

__all__ = ["Vocabulary", "installed"]
