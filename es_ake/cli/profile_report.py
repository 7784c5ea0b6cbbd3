"""What a profile learned without tags, as `learn` and `index profile` show it."""

from typing import TYPE_CHECKING, Any

from es_ake.cli.output import print_table

if TYPE_CHECKING:
    from es_ake.profile import Profile

_EXAMPLES = 15
_FORMS_SHOWN = 6


def learned_facts(profile: "Profile") -> dict[str, Any]:
    """The examples of boilerplate, and every value that the profile gives to other forms, commonest first."""
    from es_ake.text.keys import facet_value

    forms: dict[tuple[str, str], list[str]] = {}
    for language, spellings in profile.spellings.items():
        for form, value in spellings.items():
            if form != value and facet_value(form, language) != value:
                forms.setdefault((language, value), []).append(form)
    return {
        "boilerplate": [
            {"text": text, "share": round(share, 3)} for text, share in profile.boilerplate.examples.items()
        ],
        "spellings": [{"value": value, "language": code, "forms": own} for (code, value), own in forms.items()],
    }


def print_learned(profile: "Profile") -> None:
    """Print the first few of each."""
    facts = learned_facts(profile)
    if passages := facts["boilerplate"][:_EXAMPLES]:
        print()
        print_table(("documents", "boilerplate"), [(f"{each['share']:.0%}", each["text"]) for each in passages])
    elif len(profile.boilerplate.shingles) and "boilerplate_examples" not in profile.arrays:
        print("\nThis profile holds no examples of its boilerplate. `es-ake learn` makes one that does.")
    if merged := [(each["value"], each["forms"]) for each in facts["spellings"]]:
        print()
        rows = [(value, ", ".join(forms[:_FORMS_SHOWN])) for value, forms in merged[:_EXAMPLES]]
        print_table(("value", "also stands for"), rows)
        if len(merged) > _EXAMPLES:
            print(f"and {len(merged) - _EXAMPLES:,} more, which --json lists")
