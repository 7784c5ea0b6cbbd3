"""Good files with a few bytes changed, which get much further into a reader than random ones."""

from hypothesis import strategies as st

MARKS = st.sampled_from([*(bytes([byte]) for byte in b"\0\n\r\t\"',;[]{}<>&\\=.\xff"), b"\\ud800", b"[" * 2000])


@st.composite
def damaged(draw, samples):
    content = draw(st.sampled_from([sample if isinstance(sample, bytes) else sample.encode() for sample in samples]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        content = content[:at] + draw(MARKS | st.binary(max_size=2)) + content[at + draw(st.integers(0, 3)) :]
    return content
