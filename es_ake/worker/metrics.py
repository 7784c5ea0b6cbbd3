"""A run's counts for Prometheus."""

from collections.abc import Iterator
from contextlib import contextmanager

from es_ake.errors import MissingExtraError, RefusedError
from es_ake.worker.report import Counts, Monitor

try:
    from prometheus_client import CollectorRegistry, Metric, start_http_server
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
except ImportError:
    raise MissingExtraError("--metrics-port", "metrics") from None


class _Collector:
    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor

    def collect(self) -> Iterator[Metric]:
        monitor, report = self._monitor, self._monitor.report
        documents = CounterMetricFamily("es_ake_documents", "Documents, by what became of them.", labels=["outcome"])
        for outcome in Counts.__struct_fields__:
            documents.add_metric([outcome], getattr(report, outcome))
        yield documents
        yield CounterMetricFamily("es_ake_errors", "Cycles that ended in an error.", monitor.errors)
        yield GaugeMetricFamily("es_ake_lag_operations", "Writes and deletes not yet looked at.", report.lag)
        yield GaugeMetricFamily("es_ake_indices_left_out", "Indices that cannot be worked on.", len(report.left_out))
        yield GaugeMetricFamily("es_ake_last_cycle_timestamp_seconds", "When a cycle last ended.", monitor.caught_up_at)


@contextmanager
def serving_metrics(monitor: Monitor, host: str, port: int) -> Iterator[None]:
    """Answer Prometheus for a while."""
    registry = CollectorRegistry()
    registry.register(_Collector(monitor))
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise RefusedError(f"Cannot serve metrics on {host}:{port} ({error}). Choose another port.") from error
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
