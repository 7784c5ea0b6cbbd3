import operator
import os
import threading
import time
from functools import partial

import pytest

from es_ake.errors import AkeError
from es_ake.processes import Processes, map_in_order


def test_results_keep_their_order_and_the_source_is_read_only_a_little_ahead():
    source = iter(range(-100, 0))
    results = map_in_order(abs, source, 2)
    assert [next(results) for _ in range(20)] == list(range(100, 80, -1))
    assert len(list(source)) > 70


def test_a_dead_process_is_one_clear_error():
    with pytest.raises(AkeError, match="worker process died"):
        list(map_in_order(operator.call, [os.getpid, partial(os._exit, 1)], 2))


class SlowToUnpickle:
    def __reduce__(self):
        return time.sleep, (1,)


def test_closing_does_not_wait_for_the_rest_of_a_half_sent_result():
    processes = Processes(1)
    processes.submit(int).result()
    processes.submit(SlowToUnpickle)
    processes.submit(bytes, 1_000_000)
    time.sleep(0.3)
    closing = threading.Thread(target=processes.close, daemon=True)
    closing.start()
    closing.join(10)
    assert not closing.is_alive()
