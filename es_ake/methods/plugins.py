"""Methods that other packages add."""

import inspect
from collections.abc import Iterable
from importlib.metadata import EntryPoint

from es_ake.errors import RefusedError
from es_ake.methods.unsupervised.common.phrase_lists import PhraseListMethod
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings


class PluggedIn(PhraseListMethod[Settings]):
    """A function that another package names in its entry points. The method's options are its keyword arguments."""

    default_options = Settings()

    def __init__(self, settings: ExtractorSettings, profile: Profile | None, entry_point: EntryPoint) -> None:
        super().__init__(settings.updated({"options": {}}), profile)
        self._entry_point, self._arguments = entry_point, settings.options
        try:
            self._function = entry_point.load()
        except Exception as error:
            raise RefusedError(
                f"The method '{entry_point.name}' cannot be loaded from {entry_point.value}: {error}. "
                "Install its package again."
            ) from error
        try:
            inspect.signature(self._function).bind("", **self._arguments)
        except TypeError as error:
            raise RefusedError(f"Bad options for the method '{entry_point.name}': {error}.") from error
        self.lower_is_better = getattr(self._function, "lower_is_better", False)

    def phrases(self, text: str, language: str) -> Iterable[tuple[str, float]]:
        """One text's (phrase, score) pairs."""
        pairs: Iterable[tuple[str, float]] = self._function(text, **self._arguments)
        return pairs

    def checksums(self) -> dict[str, str]:
        """A new release of the package may give other keywords."""
        package = self._entry_point.dist
        return {"method": f"{self._entry_point.value} {package.version if package else ''}"}
