from collections.abc import Iterator

from fastapi import Depends
from fastapi.responses import PlainTextResponse
from prometheus_client import PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from app.api.dependencies import Db, reader
from app.api.observing import LATENCY
from app.api.problems import RESPONSES
from app.api.routing import Router, quick
from app.pacing import budget
from app.services.jobs import load

router = Router(tags=["health"], dependencies=[Depends(reader)], responses=RESPONSES)


class Snapshot(Collector):
    def __init__(self, now: load.Load) -> None:
        self.now = now

    def collect(self) -> Iterator[Metric]:
        now = self.now
        for name, about, label, counts in (
            ("arena_queue_depth", "Batches that are not done", "lane", now.batches),
            ("arena_tournaments", "Unfinished tournaments", "status", now.tournaments),
        ):
            family = GaugeMetricFamily(name, about, labels=[label])
            for value, count in counts.items():
                family.add_metric([value], count)
            yield family
        yield GaugeMetricFamily("arena_workers", "Living workers", now.workers)
        yield GaugeMetricFamily("arena_worker_threads", "Their threads", now.threads)
        yield CounterMetricFamily("arena_turns_played", "Turns in stored batches", now.turns_played)
        yield GaugeMetricFamily("arena_memory_held_bytes", "Of this process's budget", budget.held)
        yield from LATENCY.collect()
        yield from PROCESS_COLLECTOR.collect()


@router.get("/metrics", response_class=PlainTextResponse)
@quick
def read_metrics(database: Db) -> bytes:
    """For Prometheus. Latency and memory are this process's, and the rest is the service's."""
    return generate_latest(Snapshot(load.measure(database)))
