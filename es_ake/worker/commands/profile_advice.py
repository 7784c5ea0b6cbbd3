"""Whether a new profile would give an index better keywords."""

from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.sample import sample_sources
from es_ake.cluster.state import Job, State
from es_ake.errors import RefusedError
from es_ake.files import field_parts
from es_ake.settings import ExtractorSettings
from es_ake.worker.planning.profiles import SAMPLE_DOCUMENTS, Profiles

_GROWTH = 3


def profile_advice(cluster: Cluster, index: str, job: Job | None, documents: int) -> str | None:
    """Why `learn` would help an index of this many documents that have text, or None if it would not."""
    if not (job and job.profile and job.fields):
        return None
    settings = ExtractorSettings().updated(job.extract)
    if settings.method != "default":
        return None

    from es_ake.pipeline.reading import Reader
    from es_ake.profile.statistics import has_statistics
    from es_ake.training.profiles import drift
    from es_ake.training.profiles.untagged import is_full

    try:
        profile = Profiles(State(cluster)).read(job.profile)
    except RefusedError as error:
        return str(error)
    sample = sample_sources(cluster, index, job.fields, drift.SAMPLE_DOCUMENTS)
    texts = filter(None, (field_parts(source, job.fields) for _, source in sample))
    if not has_statistics(profile.arrays):
        reason = "The profile is from an earlier es-ake, and has no phrase statistics"
    elif _GROWTH * profile.documents <= min(documents, SAMPLE_DOCUMENTS) and not is_full(profile):
        reason = f"The index has outgrown its profile, which was learned from {profile.documents:,} documents"
    elif drift.has_drifted(profile, texts, Reader(settings.language, settings.max_chars)):
        reason = "The index has drifted from its profile, which does not know many of its subjects"
    else:
        return None
    return f"{reason}. A new profile would help: run `es-ake learn {index}`, and then `enrich`."
