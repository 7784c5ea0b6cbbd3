"""Made-up posts, each on one of a few subjects."""

import random

FARMING = "soil compost irrigation barley poultry drought tractor orchard manure pesticide silage greenhouse".split()
SAILING = "anchor harbour rigging keel mast regatta compass hull spinnaker rudder marina dinghy".split()

_OPENINGS = ["Thoughts on", "A guide to", "Questions about", "Living with", "The cost of", "A year of"]
_VERBS = "affects replaces supports limits follows precedes improves delays changes needs".split()
_THINGS = "budget calendar ladder neighbour notebook village weather winter market bucket shed fence".split()


def posts(subjects, count, seed=0):
    generator = random.Random(seed)

    def post():
        subject, other = generator.sample(subjects, 2)
        verbs, things = generator.sample(_VERBS, 3), generator.sample(_THINGS, 3)
        return (
            f"{generator.choice(_OPENINGS)} {subject}\n\nThe {subject} {verbs[0]} the {things[0]}. "
            f"Our {things[1]} {verbs[1]} the {other}, and a {things[2]} {verbs[2]} the {subject}."
        )

    return [post() for _ in range(count)]
