"""What is no prose gives no keywords, and the words among it still do."""

import re

import pytest

from es_ake import Extractor

# A text, a keyword that it must give, and a pattern that no keyword may match.
CASES = {
    "toml front matter": (
        '+++\ntitle = "Keeping bees"\nslug = "bees"\nweight = 3\nshowToc = true\n+++\nA swarm trap needs old comb.',
        "swarm trap",
        r"slug|weight|showtoc|title|true",
    ),
    "mail headers": (
        "The roof gutter leaks again.\n\nMany thanks,\nIlse Varga\nFacilities Manager\n\n-----Original Message-----\n"
        "From: Piet Oduya <piet@example.org>\nSent: Friday, June 6, 2025 8:01 AM\nTo: Ilse Varga\n"
        "Subject: RE: Roof gutter\n\nDear Ilse,\n\nWe sealed the roof gutter.\n\nGet Outlook for Android",
        "roof gutter",
        r"ilse|piet|manager|original|subject|outlook|friday|june|sent",
    ),
    "quoted lines": (
        "Am 02.04.2025 um 10:15 schrieb Udo Brandt <udo@example.org>:\n>> We have asked two firms to look at the "
        "drainage\n>> ditch behind the school, and both of them say that it is blocked.\n\nAgreed.",
        "drainage ditch",
        r"udo|schrieb",
    ),
    "fillers": (
        "Uh, so the, erm, the timing belt was sorta worn (laughs) and, hmm, we swapped the timing belt [crosstalk] yep",
        "timing belt",
        r"\b(uh|erm|sorta|laughs|hmm|crosstalk|yep)\b",
    ),
    "subtitles": (
        "1\n00:00:02,100 --> 00:00:04,000\n<i>NARRATOR: Here the glacier feeds a mountain</i>\n\n"
        "2\n00:00:04,000 --> 00:00:06,500\nlake that never freezes.\n\n"
        "3\n00:00:07,000 --> 00:00:09,000\n(WIND HOWLING)\n",
        "mountain lake",
        r"narrator|howling|\d",
    ),
    "chat": (
        "[3/9/24, 7:41:02 PM] Mirela Tan: who has the spare key\n[3/9/24, 7:41:30 PM] Bo: image omitted\n"
        "[3/9/24, 7:42:11 PM] Bo: the spare key is under the mat\n[3/9/24, 7:43:00 PM] Mirela Tan: sticker omitted",
        "spare key",
        r"mirela|\bbo\b|omitted|image|sticker|\bpm\b",
    ),
    "tweet": (
        "RT @ferry_ops: The night ferry is cancelled 🚢 details bit.ly/3kQzVw and youtu.be/Xy_12abQ cc @port_desk",
        "night ferry",
        r"\brt\b|bit\.ly|3kq|xy_|youtu|_",
    ),
    "hashtag": ("Out early for the count. #BirdMigration is at its peak.", "bird migration", r"birdmigration"),
    "wikitext": (
        "{{Infobox bridge\n| name = Orm Viaduct\n| carries = {{plainlist|rail}}\n| image_size = 200px\n}}\n"
        "The ''Orm Viaduct'' is a [[Arch bridge|stone arch bridge]].<ref name=a>Lund, ''Gazetteer'', p. 4</ref>"
        "<ref name=b/>\n[[Image:Orm.png|left|upright=1.2|Seen from the [[towpath]]]]\n__NOTOC__",
        "stone arch bridge",
        r"infobox|carries|image|plainlist|lund|gazetteer|upright|left|notoc|\bref\b|png",
    ),
    "restructured text": (
        "Use :class:`~pool.Manager` for :term:`rate limiting`.\n\n.. warning:: A token bucket can starve.\n\n"
        ".. figure:: img/bucket.svg\n   :align: center\n   :alt: diagram\n\nRun this::\n\n    quota reset everything\n",
        "rate limiting",
        r"class|\bterm\b|warning|figure|align|center|\balt\b|svg|quota|manager",
    ),
    "tex": (
        r"\section{Fluids} We bound the \textit{Poincar\'e constant} $C_P(\Omega)$ as in~\cite{smithers99}, see "
        r"\eqref{eq:main}. \begin{equation} lhs = rhs \end{equation} The {\bf Poincar\'{e} constant} is finite.",
        "Poincaré constant",
        r"section|textit|smithers|omega|main|lhs|rhs|equation|c_p",
    ),
    "shortcodes": (
        '[vc_row][gallery ids="4,5" columns="2"][caption id="attachment_9" align="alignleft"]A [b]cargo[/b] bike'
        "[/caption] We rent out a cargo bike by the day.[contact-form-7 id=12][/vc_row]",
        "cargo bike",
        r"vc_|gallery|caption|attachment|align|contact|columns",
    ),
    "templates": (
        '{% include banner.html kind="wide" %}\n{% image "assets/posts/kiln.jpg" %}\nA wood kiln burns for days. '
        '{{< figure src="kiln.png" caption="The wood kiln at dawn" >}} {{ page.author | upcase }}',
        "wood kiln",
        r"include|banner|assets|posts|image|figure|page|upcase",
    ),
    "stack traces": (
        'The photo upload fails on large albums.\nTraceback (most recent call last):\n  File "/srv/app/views.py", '
        "line 12, in store\n    blob = bucket.fetch(handle)\nMemoryError\n"
        "    at Socket.emit (node:events:517:28)\n    at async runQueue (/srv/web/queue.js:9:3)",
        "photo upload",
        r"traceback|recent call|views|blob|bucket|socket|runqueue|\bline\b|node",
    ),
    "logs": (
        "The backup job hangs at night.\n\n2025-01-07 02:00:01,113 INFO [main] o.a.Scheduler - heartbeat received\n"
        "Jan  7 02:00:09 vault01 systemd[1]: Started cleanup timer.",
        "backup job",
        r"info|scheduler|heartbeat|vault01|systemd|timer|jan",
    ),
    "user agents": (
        "The date picker is blank in Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/120.0.0.0 Safari/537.36 since the update.",
        "date picker",
        r"mozilla|x11|x86|webkit|khtml|gecko|safari",
    ),
    "legal citations": (
        "Adverse possession needs open use. Marsh v. Tolland, 88 N.E.2d 412, 415 (Ill. App. Ct. 1949); see id. at 417; "
        "301 S. Ct. 12, cert. granted. Adverse possession fails here.",
        "adverse possession",
        r"\bv\b|n\.e|\bill\b|\bapp\b|\bct\b|\bid\b|cert|2d",
    ),
    "author and date": (
        "Seed dispersal depends on birds (Okafor and Lindqvist, 2011; Baptiste et al. 2015). Yamada et al. found "
        "that seed dispersal slows in towns (Okafor 2019).",
        "seed dispersal",
        r"okafor|lindqvist|baptiste|yamada",
    ),
    "quantities": (
        "6pk Steel Tent Pegs, 23cm, 450g. 2.5L Water Bladder, 20x30x5mm clip, 12 oz mug. Steel tent pegs for sand.",
        "steel tent pegs",
        r"\d|\boz\b",
    ),
    "dates and times": (
        "The jazz festival is on Sat, 12 Oct 2024 from 10AM CET, and on October 14. The next is in June 2025.",
        "jazz festival",
        r"\d|sat|oct|cet|june",
    ),
    "consent notice": (
        '<div class="cc gdpr-banner"><p>We and our vendors use cookies.</p></div><p>Clay soil drains slowly.</p>',
        "clay soil",
        r"vendor|cookie",
    ),
    "wrapped japanese": (
        "この地域では昨年から農家の高齢化が進み、多くの町が新しい自動運\n転の導入を検討している。",
        "自動運転",
        r"^転|運$",
    ),
    "spaced-out chinese": ("高 速 铁 路 缩 短 了 旅 行 时 间 ， 高 速 铁 路 也 带 动 了 经 济 。", "高速铁路", " "),
}


@pytest.fixture(scope="module")
def extractor():
    return Extractor(top=30)


@pytest.mark.parametrize(("text", "wanted", "unwanted"), CASES.values(), ids=CASES)
def test_only_the_prose_gives_keywords(extractor, text, wanted, unwanted):
    keywords = {keyword.text.lower(): keyword for keyword in extractor.extract(text).keywords}
    assert [found for found in keywords if re.search(unwanted, found)] == []
    mention = text[keywords[wanted.lower()].start : keywords[wanted.lower()].end].lower()
    assert (mention[0], mention[-1]) == (wanted[0].lower(), wanted[-1])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The town has a 5G network.", "5G network"),
        ("We sell 3M tape.", "3M tape"),
        ("She was taken to the ER.", "ER"),
        ("The fibre is doped with Er.", "Er"),
        ("We met April Okoye.", "April Okoye"),
        ("Sales fell on Cyber Monday 2023.", "Cyber Monday"),
        ("See the Levy (Wine Tax), 1999.", "Wine Tax"),
        ("They teach music.", "music"),
        ("It runs on one system (Solaris). In 2004, it broke.", "Solaris"),
        ("We follow the standard (ISO 9001).", "ISO 9001"),
        ("It was sold in 2008. Xbox 360 came later.", "Xbox 360"),
        ("The board has 2 PPM encoders.", "PPM"),
        ("I like #JavaScript.", "JavaScript"),
    ],
)
def test_words_that_only_look_like_asides_are_kept(extractor, text, wanted):
    assert any(wanted in keyword.text for keyword in extractor.extract(text).keywords)
