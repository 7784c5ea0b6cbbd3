import operator
import os
from functools import partial

import pytest

from es_ake.errors import AkeError
from es_ake.processes import map_in_order


def test_results_keep_their_order_and_the_source_is_read_only_a_little_ahead():
    source = iter(range(-100, 0))
    results = map_in_order(abs, source, 2)
    assert [next(results) for _ in range(20)] == list(range(100, 80, -1))
    assert len(list(source)) > 70


def test_a_dead_process_is_one_clear_error():
    with pytest.raises(AkeError, match="worker process died"):
        list(map_in_order(operator.call, [os.getpid, partial(os._exit, 1)], 2))
