"""Errors whose message is written for the user."""


class AkeError(Exception):
    """A job failed. The command line exits with status 1."""


class RefusedError(AkeError):
    """A job was refused before anything was changed. The command line exits with status 2."""


class MissingExtraError(RefusedError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the '{extra}' extra. In a clone of es-ake, run: pip install '.[{extra}]'"
