"""An application and a watcher share an index over a bad network. It must always hold what was acknowledged."""

import random
import time

import msgspec
import pytest

from es_ake.cluster.connection.transport import path
from tests.proxy import RESET
from tests.worker.support import eventually, owners_part, sentence, watching, wrong_documents

KEYS = [str(number) for number in range(12)]
EXACT = "0.12345678901234567890"
MAPPINGS = {"properties": {"text": {"type": "text"}, "step": {"type": "long"}, "sum": {"type": "double"}}}


class Network:
    """Drops requests and replies, and keeps writes to deliver late: in place of the first time, or again."""

    def __init__(self, chance):
        self.chance, self.late, self.writes, self.delivered = chance, [], 0, 0

    def __call__(self, request):
        roll = self.chance.random()
        if request.writes_documents:
            self.writes += 1
            if roll < 0.7:
                self.late.append(request)
                return RESET if roll < 0.3 else None
        return RESET if roll > 0.97 else request.forward() and RESET if roll > 0.94 else None

    def deliver(self):
        while self.late:
            self.late.pop().forward()
            self.delivered += 1


class Application:
    """Its `expected` is what the server has acknowledged."""

    def __init__(self, indices, snapshots, network, chance):
        self.indices, self.cluster, self.snapshots, self.chance = indices, indices.cluster, snapshots, chance
        self.network, self.index, self.step, self.expected = network, indices.name(), 0, {}
        self._create()
        self.snapshot()

    def write(self, keys=None):
        self.step += 1
        for key in keys or self.chance.sample(KEYS, 4):
            # An update would round this number, so a third of the documents have to be written whole.
            exact = {"sum": msgspec.Raw(EXACT)} if int(key) % 3 == 0 else {}
            source = msgspec.json.encode({"text": sentence(self.chance.randrange(10**6)), "step": self.step} | exact)
            self.indices.put(self.index, {key: source})
            self.expected[key] = parsed(source)

    def delete(self):
        for key in self.chance.sample(sorted(self.expected), len(self.expected) // 3):
            self.cluster.request("DELETE", path(self.index, "_doc", key))
            del self.expected[key]

    def rebuild(self):
        self.cluster.request("DELETE", path(self.index))
        if self.chance.random() < 0.3:
            self.network.deliver()
        self._create()

    def snapshot(self):
        self.snapshots.take(self.index)
        self._saved = dict(self.expected)

    def restore(self):
        self.snapshots.restore(self.index)
        self.expected = dict(self._saved)

    def found(self):
        reply = parsed(self.cluster.send("POST", path(self.index, "_mget"), {"ids": KEYS}))
        return {each["_id"]: owners_part(each["_source"]) for each in reply["docs"] if each["found"]}

    def _create(self):
        self.indices.create(name=self.index, mappings=MAPPINGS)
        self.expected = {}
        self.write(KEYS)


def parsed(json):
    return msgspec.json.Decoder(float_hook=str).decode(json)


@pytest.mark.parametrize("seed", range(3))
def test_the_index_holds_what_was_acknowledged(indices, proxy, snapshots, monkeypatch, seed):
    monkeypatch.setattr("es_ake.worker.commands.watch.REPLAN_SECONDS", 0.2)
    chance, network = random.Random(seed), Network(random.Random(seed))
    application = Application(indices, snapshots, network, chance)
    steps = ["write"] * 8 + ["delete"] * 4 + ["rebuild"] * 4 + ["snapshot", "restore"] * 2
    chance.shuffle(steps)
    with watching(proxy.url, f"{application.index}*", ["text"], auto_profile=False):
        proxy.intercept = network
        for step in steps:
            writes, deadline = network.writes, time.monotonic() + 0.5
            getattr(application, step)()
            if chance.random() < 0.7:
                network.deliver()
            eventually(lambda writes=writes, deadline=deadline: network.writes > writes or time.monotonic() > deadline)
            assert application.found() == application.expected, step
        proxy.intercept = lambda request: None
        network.deliver()
        eventually(lambda: not wrong_documents(indices, application.index))
    assert application.found() == application.expected
    assert network.delivered >= 3
