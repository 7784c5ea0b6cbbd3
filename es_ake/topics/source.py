"""Where topics come from, as the settings say: an installed thesaurus, or the tags that a profile has learned."""

import os
from collections.abc import Sequence
from functools import cache, cached_property

from es_ake.errors import RefusedError
from es_ake.profile import Profile
from es_ake.results import Topic
from es_ake.settings import ExtractorSettings, home_folder
from es_ake.topics.assigner import Assigner
from es_ake.topics.topic_list import OWN_TAGS, TopicList, repeated_tags
from es_ake.vocabulary import Vocabulary
from es_ake.vocabulary.catalog import vocabulary_paths


def topic_thesaurus(name: str | None, home: str | os.PathLike[str] | None) -> Vocabulary | None:
    """The thesaurus that the `topics` setting names, or None where it names none, or the profile's tags."""
    paths = vocabulary_paths(home_folder(home))
    if name is None or (name == OWN_TAGS and name not in paths):
        return None
    if name not in paths:
        raise RefusedError(
            f"Topics are to come from '{name}', which is not installed. Run `es-ake vocab build {name} FILE`, "
            f"or choose from: {', '.join([*paths, OWN_TAGS])}."
        )
    if (thesaurus := Vocabulary(paths[name])).kind != "thesaurus":
        raise RefusedError(f"'{name}' is a list of titles, and has no concepts to be topics. Choose a thesaurus.")
    return thesaurus


class TopicSource:
    """The list that the `topics` setting names, and its assigner."""

    def __init__(
        self, settings: ExtractorSettings, profile: Profile | None, home: str | os.PathLike[str] | None
    ) -> None:
        self.thesaurus = topic_thesaurus(settings.topics, home)
        """None where the list is the profile's tags."""
        self._settings, self._model = settings, profile.topic_model if profile else None
        self._tags = repeated_tags(profile.tags) if profile and not self.thesaurus else []
        learned = self._model or (profile and profile.tag_model)
        self._tag_language = learned.language if learned else "en"
        self._broader = cache(self._broader_labels)
        if not (self.thesaurus or self._tags):
            raise RefusedError(
                f"The topics '{OWN_TAGS}' are the tags that a profile has seen twice or more, and there are none. "
                "Run `es-ake learn --tags FIELD` first."
            )

    @cached_property
    def assigner(self) -> Assigner:
        """Made when first needed, since a worker that finds nothing to do assigns nothing."""
        threshold, thesaurus = self._settings.topic_threshold, self.thesaurus
        if thesaurus is None:
            return Assigner(TopicList.of_tags(self._tags, self._tag_language), threshold, self._model)
        excluded = [topic for name in self._settings.curation.excluded_branches for topic in thesaurus.branch(name)]
        return Assigner(TopicList.of_thesaurus(thesaurus), threshold, self._model, excluded)

    def with_broader(self, topics: Sequence[Topic]) -> list[str]:
        """The labels of these topics, and then of all that are above them."""
        labels = [topic.label for topic in topics]
        return list(dict.fromkeys([*labels, *(label for topic in topics for label in self._broader(topic.id))]))

    def _broader_labels(self, topic_id: str) -> list[str]:
        if not self.thesaurus or (number := self.thesaurus.number_of(topic_id)) is None:
            return []
        return [self.thesaurus.concept(above).label for above in self.thesaurus.ancestors(number)]
