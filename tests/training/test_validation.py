import pytest

from es_ake.training.profiles.validation import choose_blend

TAGS = [["tide"]] * 20


def right_in(documents):
    return [["tide" if number in documents else "wave"] for number in range(len(TAGS))]


@pytest.mark.parametrize(
    ("full", "half", "strength"),
    [
        (range(12), range(9), 1.0),
        (range(4, 11), range(7), 0.5),  # five more right and four fewer, which luck would do
        (range(4, 11), range(6), None),
    ],
)
def test_among_few_documents_full_strength_needs_a_clear_gain_and_half_strength_some(full, half, strength):
    blend, validation = choose_blend(
        TAGS, right_in(range(6)), lambda tried: right_in(full if tried.strength == 1 else half), 0.11
    )
    assert (blend and blend.strength) == strength
    assert (validation.after > validation.before) == (blend is not None)
