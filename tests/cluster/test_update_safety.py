import json
from decimal import Decimal

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.cluster.connection.transport import path
from es_ake.cluster.write.actions import with_fields
from es_ake.cluster.write.update_safety import UpdateCheck

MAPPING = {
    "properties": {
        "price": {"type": "float"},
        "code": {"type": "keyword"},
        "both": {"type": "float", "fields": {"raw": {"type": "keyword"}}},
        "flat": {"type": "flattened"},
    }
}


@pytest.mark.parametrize(
    ("source", "field"),
    [
        (b'{"price": 1.10, "code": 1.1, "other": [1e3, 123456789012345678901234567890]}', None),
        (b'{"code": "1.10"}', None),
        (b'{"code": 1.10}', "code"),
        (b'{"code": [12345678.5]}', "code"),
        (b'{"both": 1e3}', "both"),
        (b'{"flat": {"a": {"b": 2.50}}}', "flat.a.b"),
        (b'{"price": 12345678901234567.89}', "price"),
        (b'{"a": [{"b": 1e400}]}', "a.b"),
    ],
)
def test_only_a_changed_value_or_term_is_harm(source, field):
    assert UpdateCheck(MAPPING).harmed_part(source) == (field and f"the number in {field!r}")


@pytest.mark.parametrize("value", [b"-0", b"[1, -0 ]", rb'"\uFfFd\ue83d"', b'"\xed\xa0\xbd\xed\xb8\x80"'])
def test_what_parsers_do_not_keep_is_harm(value):
    assert UpdateCheck(MAPPING).harmed_part(b'{"code": %b}' % value)
    assert not UpdateCheck(MAPPING).harmed_part(b'{"code": "won 3-0, \\" -0}"}')


def test_the_server_leaves_alone_whatever_is_judged_safe(cluster, indices):
    spellings = [
        f"{digits}{exponent}"
        for digits in (
            "1",
            "1.0",
            "2.50",
            "0.001",
            "0.1234567890123456",
            "0.30000000000000004",
            "9999999.5",
            "-0.0",
            "0.12345678901234567890",
        )
        for exponent in ("", "e-4", "E7", "e22")
    ]
    sources = [f'{{"{name}":{spelling}}}'.encode() for name in ("price", "code") for spelling in spellings]
    index = indices.create(sources, mappings={"dynamic": False})
    indices.put(index, [{"doc": {"x": 1}}] * len(sources), "update")
    safe = [(key, source) for key, source in enumerate(sources) if not UpdateCheck(MAPPING).harmed_part(source)]
    assert 30 < len(safe) < len(sources)
    for key, source in safe:
        as_number = str if b"code" in source else Decimal
        after = json.loads(cluster.send("GET", path(index, "_source", str(key))), parse_float=as_number)
        assert after == {**json.loads(source, parse_float=as_number), "x": 1}


TEXTS = st.text(st.characters() | st.sampled_from("\\u\ud83d\ude00\ufffd\n"), max_size=8)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS, st.lists, max_leaves=6
)


@given(st.dictionaries(TEXTS, VALUES), st.sampled_from([None, 2]))
def test_setting_a_field_keeps_every_other_on_one_line(source, indent):
    before = json.dumps(source, indent=indent).encode()
    after = with_fields(msgspec.Raw(before), {"new": ["x"]})
    assert b"\n" not in after
    assert json.loads(after) == {**json.loads(before), "new": ["x"]}
