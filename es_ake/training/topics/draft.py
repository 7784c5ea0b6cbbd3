"""A first list of topics for a collection that has none: its strongest keywords, merged and put under each other."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from es_ake.errors import RefusedError
from es_ake.evaluation import stemmed
from es_ake.extractor import Extractor
from es_ake.pipeline.reading import size_of
from es_ake.results import Concept, Document, Result
from es_ake.text.keys import term_key
from es_ake.text.values import Valuer
from es_ake.topics.assigner import Assigner
from es_ake.topics.topic_list import TopicList
from es_ake.training.examples import Labelled
from es_ake.training.profiles.learning import Sample
from es_ake.training.profiles.untagged import learn_profile

_MIN_DOCUMENTS = 2
_LARGEST_SHARE = 0.4
"""A keyword of more documents than this names the collection, and divides nothing."""
_MOST_SYNONYMS = 6
_SUBSUMED_SHARE = 0.7
_MIN_SUBSUMED = 4
_NEAREST_BROADER = 2
_EXAMPLE_CHARS = 80
# What a spreadsheet would turn into a formula, a number, a date or a truth value, and what parts a cell's labels.
_UNFIT = re.compile(
    r"^[^\w.]|[|;]|^[\W\d_]*(e\d+|[ap]m)?$|^(true|false)$"
    r"|^[\W\d]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(t|[a-z]*(ry|ch|il|ust|ber)|e|y)?[\W\d]*$",
    re.IGNORECASE,
)


class DraftTopic(NamedTuple):
    """One row of a draft."""

    label: str
    synonyms: list[str]
    broader: str | None
    documents: int
    """How many of the sample's documents get this topic from the draft as it stands."""
    example: str
    """The opening of the one in which it scores highest."""


class Draft(NamedTuple):
    """Each topic comes after its broader one, and larger ones come first."""

    topics: list[DraftTopic]
    language: str
    documents: int
    """The size of the sample."""
    covered: int
    """How many of those get any topic."""


@dataclass
class _Group:
    """The keywords that are one topic."""

    label: str
    strength: float = 0.0
    documents: set[int] = field(default_factory=set)
    wordings: Counter[str] = field(default_factory=Counter)
    concepts: Counter[Concept] = field(default_factory=Counter)


def draft_topics(
    documents: Iterable[Document], size: int, home: str | os.PathLike[str] | None = None, **settings: Any
) -> Draft:
    """Up to `size` topics in the collection's main language. `settings` are an Extractor's."""
    settings |= {"topics": None}
    extractor, sample = Extractor(home=home, **settings), Sample()
    for document in documents:
        if 0 < size_of(document) <= extractor.settings.max_chars:
            sample.offer(Labelled(document, ()))
    texts = [labelled.document for labelled in sample.shuffled()]
    extractor = Extractor(home=home, profile=learn_profile(texts, extractor), **settings)
    results = list(extractor.extract_many(texts))
    languages = Counter(result.language for result in results if result.language)
    language = max(languages, key=languages.__getitem__, default="en")

    valuer = extractor.profile.valuer if extractor.profile else Valuer
    aliases = valuer(language, synonyms=extractor.settings.curation.synonyms).aliases()
    groups = _merged(_by_value(results, language, aliases), language)
    most = max(_LARGEST_SHARE * len(texts), 2 * _MIN_DOCUMENTS)
    groups = [group for group in groups if _MIN_DOCUMENTS <= len(group.documents) <= most]
    if not (groups := sorted(groups, key=lambda group: -group.strength)[:size]):
        raise RefusedError(
            f"No keyword is shared by two of these {len(texts):,} documents. A draft takes more of them."
        )
    synonyms, parents = _synonyms(groups, language), _parents(groups, extractor, language)
    labels = [[group.label, *own] for group, own in zip(groups, synonyms, strict=True)]
    counts, best, covered = _assign(_topic_list(labels, parents, language), texts, extractor)
    topics = [
        DraftTopic(
            groups[number].label,
            synonyms[number],
            groups[parents[number]].label if number in parents else None,
            counts[number],
            _opening(texts[best[number]]) if number in best else "",
        )
        for number in _in_tree_order(parents, [counts[number] for number in range(len(groups))])
    ]
    return Draft(topics, language, len(texts), covered)


def _by_value(results: Sequence[Result], language: str, aliases: Iterable[tuple[str, str]]) -> list[_Group]:
    """Strongest first. A keyword counts by its rank, since methods score on scales of their own."""
    groups: dict[str, _Group] = {}
    for number, result in enumerate(results):
        for rank, keyword in enumerate(result.keywords if result.language == language else ()):
            group = groups.get(keyword.value) or groups.setdefault(keyword.value, _Group(keyword.value))
            group.strength += 1 / (2 + rank)
            group.documents.add(number)
            group.wordings[" ".join(keyword.text.split())] += 1
            group.concepts.update([keyword.concept] if keyword.concept else [])
    for alias, value in aliases:
        if value in groups:
            groups[value].wordings[alias] += 1
    for group in groups.values():
        # A value is in lower case, and a label should read as the texts have it.
        key = term_key(group.label, language)
        usual = (wording for wording, _ in group.wordings.most_common() if term_key(wording, language) == key)
        group.label = next(usual, group.label)
    return sorted((group for group in groups.values() if _is_fit(group.label)), key=lambda group: -group.strength)


def _is_fit(label: str) -> bool:
    return label.isprintable() and not _UNFIT.search(label)


def _merged(groups: Sequence[_Group], language: str) -> list[_Group]:
    """Values that share a key or a thesaurus concept, or their stems if they have several words, join the strongest."""
    owners: dict[object, _Group] = {}
    kept = []
    for group in groups:
        key = term_key(group.label, language)
        names = [key.replace(" ", ""), *(concept for concept, _ in group.concepts.most_common(1))]
        names += [stemmed(key)] if " " in key and language == "en" else []
        owner = next((owners[name] for name in names if name in owners), group)
        if owner is group:
            kept.append(group)
            owners |= dict.fromkeys(names, group)
        else:
            owner.strength += group.strength
            owner.documents |= group.documents
            owner.wordings += group.wordings
    return kept


def _synonyms(groups: Sequence[_Group], language: str) -> list[list[str]]:
    """The wordings that a label would not match by itself. Each goes to one topic."""
    taken, synonyms = {term_key(group.label, language).replace(" ", "") for group in groups}, []
    for group in groups:
        own: list[str] = []
        for wording, _ in group.wordings.most_common():
            key = term_key(wording, language).replace(" ", "")
            if key and key not in taken and _is_fit(wording) and len(own) < _MOST_SYNONYMS:
                taken.add(key)
                own.append(wording)
        synonyms.append(own)
    return synonyms


def _parents(groups: Sequence[_Group], extractor: Extractor, language: str) -> dict[int, int]:
    """A topic goes under the one that is its head, or that a thesaurus puts above it, or that most of its texts have.

    The last is the subsumption of Sanderson and Croft (1999).
    """
    keys = [term_key(group.label, language).split(" ") for group in groups]
    by_key = {tuple(key): number for number, key in enumerate(keys)}
    parents: dict[int, int] = {}
    for number, (group, key) in enumerate(zip(groups, keys, strict=True)):
        # The head of an English phrase is at its end, unless the phrase is a name. Elsewhere it may be at either end.
        has_head = language == "en" and group.label.split()[-1].islower() and "of" not in key
        heads = [tuple(key[start:]) for start in range(1, len(key))] if has_head else []
        found = [by_key[head] for head in heads if head in by_key]
        # A thesaurus may mean another sense of a word, so the collection has to agree with it.
        above = [each for concept, _ in group.concepts.most_common(1) for each in extractor.broader(concept)]
        names = [tuple(term_key(concept.label, language).split(" ")) for concept in above[:_NEAREST_BROADER]]
        found += [by_key[name] for name in names if name in by_key and groups[by_key[name]].documents & group.documents]
        least = max(_MIN_SUBSUMED, _SUBSUMED_SHARE * len(group.documents))
        found += [
            other
            for other in reversed(range(number))
            if len(groups[other].documents) >= 2 * len(group.documents)
            and len(groups[other].documents & group.documents) >= least
        ]
        for parent in found:
            if number not in _lineage(parent, parents):
                parents[number] = parent
                break
    return parents


def _lineage(number: int, parents: dict[int, int]) -> list[int]:
    """From the top down to this topic."""
    return [*_lineage(parents[number], parents), number] if number in parents else [number]


def _in_tree_order(parents: dict[int, int], counts: Sequence[int]) -> list[int]:
    return sorted(range(len(counts)), key=lambda number: [(-counts[each], each) for each in _lineage(number, parents)])


def _topic_list(labels: Sequence[Sequence[str]], parents: dict[int, int], language: str) -> TopicList:
    topics = np.array([number for number, own in enumerate(labels) for _ in own], np.int32)
    return TopicList(
        "draft",
        language,
        [term_key(label, language) for own in labels for label in own],
        topics,
        np.diff(topics, prepend=-1) > 0,
        np.array(list(parents.values()), np.int32),
        np.cumsum([0, *(number in parents for number in range(len(labels)))]),
        lambda number: Concept("draft", str(number), labels[number][0]),
    )


def _assign(
    listed: TopicList, texts: Sequence[Document], extractor: Extractor
) -> tuple[Counter[int], dict[int, int], int]:
    """How many texts get each topic, the text in which each scores highest, and how many texts get any."""
    assigner, covered = Assigner(listed, extractor.settings.topic_threshold), 0
    scores: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    for places, _, batch, _, _ in extractor.analyser.analyse(texts):
        for place, topics in zip(places, assigner.assign(batch), strict=True):
            covered += bool(topics)
            for topic in topics:
                scores[int(topic.id)].append((topic.score, place))
    counts = Counter({number: len(own) for number, own in scores.items()})
    return counts, {number: max(own)[1] for number, own in scores.items()}, covered


def _opening(document: Document) -> str:
    text = document if isinstance(document, str) else next(filter(str.strip, document), "")
    return " ".join(text.strip().partition("\n")[0][:_EXAMPLE_CHARS].split())
