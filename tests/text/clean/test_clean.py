import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.results import PART_SEPARATOR
from es_ake.text.clean import clean


def blocks(text):
    """The cleaned text, with "|" for each sentence break."""
    return re.sub(r"\s*\n\n\s*", "|", clean(text).text.strip())


def mention(document, phrase):
    cleaned = clean(document)
    first = cleaned.text.index(phrase)
    start, end = cleaned.original_span(first, first + len(phrase))
    return (document if isinstance(document, str) else PART_SEPARATOR.join(document))[start:end]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Tidal power, at last.",
        "Holds if a < b and c > d, or if x <y and y> z.",
        "Return a List<String> or a Map<Key, Value>, never a Set<Link>.",
        "Put the <script> tag last. It loads sooner.",
        "Ask <ana@example.org> about R&D; AT&T said no &notreally;",
        "A first line\n\n    An indented paragraph that is\n    wrapped by hand.\n",
        "Results\n~~~~~~~\n\nYields rose by 2*x*y in plot #4 [12](a).",
        "He said ``no comment'' and she said ``fine'' to that.",
        "风力发电，成本下降。（见图）",
        "می\u200cخواهم",
        "It costs $5 and $6, or 30 US$/ton and 7 US$. Set $HOME/$USER.",
        r"He typed \"apple\" in C:\Users\ana, and it\'s gone.",
        "She said [the mayor] was right [n=12], and x[[i]] holds {a, b}.",
        "From: London\nTo: Paris\nPrice: low",
        "Hume wrote:\n\nCustom is the guide of life.",
        "09:00 Keynote: tides\n10:00 Panel: wind",
        "We met\nat noon (12:30) and left\n at dusk.",
        "Thanks to the rain,\nOats grew well this year.",
        "---\nOats grow fast.\n---\nRye",
        "Use ASP.NET/C# or TCP/IP with std::vector, and see #3.",
        "both pre-\nand post-war",
    ],
)
def test_plain_text_is_left_alone(text):
    cleaned = clean(text)
    assert (cleaned.text, cleaned.unchanged) == (text, True)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>Tides</h1><p>Tidal <b>power</b> is\n   steady</p>", "Tides|Tidal power is steady"),
        ("<p>tidal <em> power </em> plant</p>", "tidal power plant"),
        ("<table><tr><td>wind<td>farm</table>", "wind|farm"),
        ("<UL><LI>wind<LI>farm", "wind|farm"),
        ("wind<br>farm", "wind|farm"),
        ("<p>CO<sub>2</sub> levels<sup>3</sup></p>", "CO2 levels 3"),
        ("<a href=/a>Oats</a><a href=/b>Rye</a>", "Oats|Rye"),
        ("<script>if (a<b) go('</p>')</script><style>p{}</style>Oats<!-- <p>no</p> -->", "Oats"),
        ("<nav><ul><li>Home</ul></nav><p>Oats</p><footer>Imprint</footer>", "Oats"),
        ('<div class="top navbar"><div>Home</div>Shop</div><div role="search">Find</div><p>Oats</p>', "Oats"),
        ("<form><p>Oats</p><label>Name</label><select><option>A</select><button>Send</button></form>", "Oats"),
        ('<p hidden>No</p><p style="display: none">No</p><p>Oats</p>', "Oats"),
        ("<aside>Ads</aside><article>Oats<aside>Rye</aside></article>", "Oats|Rye"),
        ("<p>Run <code>x = f(1)</code> in <code>Redis</code> now</p><pre>make all</pre>", "Run|in Redis now"),
        ("<html><body><pre>A mail about oats</pre></body></html>", "A mail about oats"),
        ("<nav>Never closed<p>Oats</p>", "<nav>Never closed|Oats"),
        ("<p>Oats</p><script>var cut = ", "Oats"),
        ("<p>If a <b and c> d, use List<String></p>", "If a <b and c> d, use List<String>"),
        ('<p title="a > b <i>">Oats</p>', "Oats"),
        ("<title>Oats</title>\nOne line\n\nAnother<section>Rye</section>", "Oats|One line|Another|Rye"),
        ("<?xml version='1.0'?><item><![CDATA[<b>Oat</b> milk]]></item>", "Oat milk"),
        ("&lt;p&gt;Oats &amp;amp; rye&lt;/p&gt;", "Oats & rye"),
        ("<p>Write &lt;b&gt;bold&lt;/b&gt;</p>", "Write <b>bold</b>"),
        ("<nav>Home<code></nav></code>Oats", "Oats"),
        ("<p>ferti-\nlizer</p>", "fertilizer"),
    ],
)
def test_html(html, expected):
    assert blocks(html) == expected


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("# Tides\nTidal *power* and __wave__ energy", "Tides|Tidal power and wave energy"),
        ("See [tidal power](https://example.org/a_b) ![Build](b.svg)", "See tidal power"),
        ("See [tides][1].\n\n[1]: https://example.org", "See tides."),
        ("## Crops\n- oats\n- rye\n\n1. wheat\n2. barley", "Crops|oats|rye|wheat|barley"),
        ("Oats\n```sh\nmake all\n\nmake test\n```\nRye", "Oats|Rye"),
        ("Oats\r\n```\r\nmake\r\n```\r\nRye", "Oats|Rye"),
        ("# Oats\n\n    total = add(a, b)\n\nRye", "Oats|Rye"),
        ("# Oats\n\n    An indented quotation about rye.", "Oats|An indented quotation about rye."),
        ("Oats\n```\nThis fence is never closed.", "Oats|```\nThis fence is never closed."),
        ("Use `Redis` with `ttl = 5` set", "Use Redis with|set"),
        ("| crop | soil |\n|---|---|\n| oats | clay |", "crop|soil|oats|clay"),
        ("---\nlayout: post\ntitle: Oats\n---\n# Rye", "Oats|Rye"),
        ("# Café\n<p align='center'>Crème <b>brûlée</b></p>\n\n**Thé** vert", "Café|Crème brûlée|Thé vert"),
    ],
)
def test_markdown(markdown, expected):
    assert blocks(markdown) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use `Zürich` time", "Use Zürich time"),
        ("---\ntitle: Oats\nsummary: >\n  Rye too\ndraft: true\n---\nBarley", "Oats|Rye too|Barley"),
        ('# A\nSee [oats]({{< ref "a.md" >}}) now', "A|See oats now"),
        ("Oats\n{% highlight c %}\nint rye;\n{% endhighlight %}\nBarley", "Oats|Barley"),
        ("A {{lang|fr|pain perdu}} and {{ never closed", "A …pain perdu… and {{ never closed"),
        ("[[Oat]]s and [[Secale|rye]]", "Oats and rye"),
        (r"$k$-means, CO$_2$ and an $\alpha$-helix for $n$ cases", "k-means, CO2 and an α-helix for … cases"),
        (r"G{\"o}del, Fran\c{c}ois and Stra{\ss}e", "Gödel, François and Straße"),
        ("See `the guide <https://example.org>`_ and :ref:`oats <a>`.", "See the guide and oats."),
        ("> old oats\nnew rye\n> old barley", "old oats\nnew rye|old barley"),
        ("2025-01-07 02:00:01 ERROR [main] disk full\n2025-01-07 02:00:02 WARN slow", "disk full|slow"),
        ("Ana Lim: 00:00:16\nOats\nAna Lim: 00:01:02\nRye", "Oats|Rye"),
        ("Oats\n\nCheers,\nBo\nAcme Ltd\nPS the rye is late", "Oats|PS the rye is late"),
        ("Oats\nContent-Type: text/plain\nContent-Transfer-Encoding: 7bit\n\nRye", "Oats|Rye"),
        ("[10:01] <ana> oats\n[10:02] <bo> rye", "oats|rye"),
    ],
)
def test_other_markup(text, expected):
    assert blocks(text) == expected


def test_a_table_that_would_be_mostly_padding_is_read_as_text():
    table = "|a" * 300 + "\n" + "|-" * 300 + "\n" + "oats\n" * 300
    assert clean(f"# Crops\n\n**Rye**\n\n{table}").text.split() == ["Crops", "Rye", *table.split()]


def test_long_markdown_loses_no_prose_and_keeps_no_code():
    text = clean("## Oats\n\nRye grows.\n\n```\nx = 1\n\ny = 2\n```\n\n" * 6000).text
    assert (text.count("Rye grows."), text.count("=")) == (6000, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("photo-\nsynthesis and irri- \r\n  gation", "photosynthesis and irrigation"),
        ("a well-\nknown, long-\nterm, high-\nlevel plan", "a well-known, long-term, high-level plan"),
        ("the frame-\nwork of a data-\nbase", "the framework of a database"),
        ("state-of-\nthe-art, one-\nto-one", "state-of-the-art, one-to-one"),
        ("SARS-\n2, k-\nmeans, anti-\nAmerican", "SARS-2, k-means, anti-American"),
        ("A tree-\nbank is a treebank", "A treebank is a treebank"),
        ("A data-\nset is a data-set", "A data-set is a data-set"),
        ("Grundwas-\nserspiegel", "Grundwasserspiegel"),
        ("a dash -\nthen more", "a dash -\nthen more"),
        ("irri\xad\ngation, pages 3\xad9", "irrigation, pages 3-9"),
        ("\x1b[1;31mdisk\x1b[0m full", "disk full"),
        ("ﬂoor eﬃciency", "floor efficiency"),
        ("\ufeffzero\u200bwidth\x00and\xa0so\u2009on\ud800", "zerowidth and so on "),
        ("cafe\u0301 Vie\u0323\u0302t", "café Việt"),
        ("ＣＯＶＩＤ－１９、Ｃ＋＋，好", "COVID-19、C++，好"),
        ("non\u2011stop\r\nnext\rlast", "non-stop\nnext\nlast"),
        ("fish&nbsp;&amp;&#32;chips &#x2014; caf&eacute; &amp;quot;", 'fish & chips — café "'),
    ],
)
def test_words_and_characters(text, expected):
    assert clean(text).text == expected


def test_spans_point_at_the_mention():
    assert mention("<p>The <b>tidal power</b>, again</p>", "tidal power") == "tidal power"
    assert mention("x &amp; ﬁsh&nbsp;farm-\r\ning, too", "fish farming") == "ﬁsh&nbsp;farm-\r\ning"
    assert mention("# É\n\n**cafe\u0301**.", "café") == "cafe\u0301"


def test_parts_are_cleaned_on_their_own():
    parts = ["a <nav> b", "", "<nav>Home</nav><p>Oat&nbsp;milk</p>", "rye"]
    assert clean(parts).text == PART_SEPARATOR.join(["a <nav> b", "", "Oat milk", "rye"])
    assert (mention(parts, "Oat milk"), mention(parts, "rye")) == ("Oat&nbsp;milk", "rye")


PIECES = [
    *["<p>", "</p>", "<b>", "</b>", "<a href='", "'>", "<!--", "-->", "<![", "<script>", "</script>", "<code>"],
    *["</code>", "<", ">", "&amp;", "&#0;", "&lt;/", "# ", "**", "`", "\n```\n", "[", "](/a)", "![", "|---|", "\\"],
    *["\n", "\r\n", "-\n", "\t", " ", "    ", "- ", "\xad", "ﬁ", "\u0301", "\ud800", "Ａ", "é", "oat"],
    *["{{", "}}", "{%", "|", "[[oat", "]]", "[/b]", "[b]", "<ref>", "</ref>", "$", "\\emph{", "}", "\\'e", "---\na: "],
    *[
        "\n---\n",
        "\n> ",
        "\nFrom: a@b",
        "\nSubject: ",
        "\n10:01:02 ",
        "INFO ",
        "Bo: ",
        " --> 00:01",
        ":ref:`",
        "::\n\n ",
    ],
    *["\n.. note:: ", "\n at a.b(", " #OatRye", "a.com/", "\nThanks,\nBo", "风 力 发 电 "],
]
messy = st.lists(st.sampled_from([*PIECES, " QUARTZ "]) | st.text(st.characters(), max_size=3), max_size=30).map(
    "".join
)


@given(st.lists(messy, max_size=3))
def test_any_text_goes_through_and_words_map_back(parts):
    cleaned, original = clean(parts), PART_SEPARATOR.join(parts)
    assert not any(unicodedata.category(c) in ("Cc", "Cs") for c in cleaned.text if c not in "\n\t")
    previous = 0
    for word in re.finditer(r"\w+", cleaned.text):
        start, end = cleaned.original_span(*word.span())
        assert previous <= start < end <= len(original)
        assert word[0] != "QUARTZ" or original[start:end] == "QUARTZ"
        previous = start
