import re
import unicodedata

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pbp.markup import GAP, Span, append, read, write

MARKUPS = ["bbcode", "markdown", "html", "plain"]
FRAGMENTS = [
    *"[]()<>*_`~|\\#@&;:!=-+.\"'/^ \n\t18aЯ",
    *("[b]", "[/b]", "[quote]", "[/quote]", "[code]", "[/code]", "[private]", "[spoiler=x]", "[img]", '[url="'),
    *("**", "```", "~~~", ">>> ", "> ", "- ", "1. ", "    ", "\n\n", "](x)", "&amp;", "&#91;", "\r", "\u2060"),
    *("<b>", "<blockquote>", "<code>", "<!--", "<script>", '<a href="', "<span class=private>", "<details>", "<p>"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
spans = st.one_of(
    st.builds(Span, texts, st.sampled_from(["plain", "bold", "tag"])),
    st.builds(Span, texts.map("[roll {}]".format), st.just("tag")),
)
blocks = st.lists(st.lists(spans, max_size=4), max_size=4)
repeatable = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def visible(text):
    lines = ("".join(c for c in line if not c.isspace() and unicodedata.category(c) != "Cf") for line in text)
    return [line for line in lines if line]


def texts_of(block):
    return visible("".join(span.text for span in line) for line in block)


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize(
    "text",
    [
        "🎲 #14 Ренцо · Воровство, сложность 2 (ЦЧ 16, фокус 4)",
        "1 ✓✓  15 ✓  → 3 успеха: успех, +1 Момент",
        "⭐ Ждём: Ренцо, bad_wolf, до чт 7 янв., 15:00 МСК",
        "2d6+3: (3, 4✗, 6!, 18) − 1 = 6",
    ],
)
def test_ordinary_text_stays_byte_for_byte(text, markup):
    assert text in write([[Span(text)]], markup)


@pytest.mark.parametrize("markup", ["bbcode", "markdown", "html"])
@pytest.mark.parametrize(
    "live",
    [
        "8)",
        ":P",
        ";)",
        ":-(",
        "(c)",
        "(TM)",
        "???",
        "^-^",
        "@bob",
        "://",
        "www.",
        "e.com",
        ":smile",
        "[b]",
        "[*]",
        "--",
    ],
)
def test_smileys_mentions_links_and_tags_are_broken_up(live, markup):
    for cut in range(len(live)):
        assert live not in write([[Span("a " + live[:cut]), Span(live[cut:] + " b")]], markup)


@pytest.mark.parametrize("markup", MARKUPS)
def test_a_tag_keeps_its_opening_and_nothing_inside_it_is_live(markup):
    assert "[бросок Воровство сл2]" in write([[Span("[бросок Воровство сл2]", "tag")]], markup)
    source = write([[Span("[roll 2*3*4 # [quote]]", "tag"), Span("(x)")]], markup)
    assert "[roll 2" in source
    assert read(source, markup).text.replace("\u2060", "") == "[roll 2*3*4 # [quote]](x)"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("bbcode", "[b]a[/b]\n\u00a0\u00a0b\n\nc"),
        ("markdown", "**a**  \n\u00a0\u00a0b\n\nc"),
        ("html", "<p><strong>a</strong><br>\u00a0\u00a0b<br><br>c</p>"),
        ("plain", "a\n  b\n\nc"),
    ],
)
def test_layout(markup, expected):
    assert write([[Span("a", "bold")], [Span("  b")], [], [Span("c")]], markup) == expected


def test_markdown_for_mistune_as_well():
    assert write([[Span("a >!b!< c")]], "markdown") == "a \\>!b!< c"
    assert write([[Span("a"), Span("(b", "bold")]], "markdown") == "a\u2060**\u2060(b**"


def test_a_span_cannot_start_a_line_or_turn_the_text_round():
    assert write([[Span("a\nb\u2028c\u202e12\x00")]], "plain") == "a b c12 "


@pytest.mark.parametrize("markup", MARKUPS)
@repeatable
@given(block=blocks)
def test_a_block_reads_back(markup, block):
    readable = read(write(block, markup), markup)
    assert visible(readable.text.split("\n")) == texts_of(block)
    assert not readable.hidden


@repeatable
@given(block=blocks)
def test_commonmark_renders_only_text_breaks_and_bold(block):
    page = MarkdownIt("commonmark").enable(["strikethrough", "table"]).render(write(block, "markdown"))
    assert set(re.findall(r"<(\w+)", page)) <= {"p", "br", "strong"}
    assert visible(BeautifulSoup(page, "html.parser").get_text().split("\n")) == texts_of(block)


@repeatable
@given(block=blocks)
def test_smf_would_replace_none_of_our_characters(block):
    assert not re.search("\u200b|\\w\u2060\\w", write([*block, [Span("a\u200bb\u2060c O0 o_O www.x")]], "bbcode"))


@pytest.mark.parametrize(
    ("source", "markup", "closing"),
    [
        ("a [b]b[/b]", "bbcode", ""),
        ("[private=x][spoiler][color=white][quote][code]", "bbcode", "[/code][/quote][/color][/spoiler][/private]"),
        ("a `b ||c list[i]\n> d", "markdown", ""),
        ("[details=x]\n````py\n```", "markdown", "\n\n````\n\n[/details]"),
        ("- ```\n  a", "markdown", ""),
        ("<!-- a", "markdown", "\n\n-->"),
        ('<div class="private-message"><blockquote><p>a<a href="x', "html", '"></a></blockquote></div>'),
        ("<!-- a", "html", "-->"),
    ],
)
def test_append_closes_what_was_left_open(source, markup, closing):
    assert append(source, "BLOCK", markup) == f"{source}{closing}\n\nBLOCK"


@pytest.mark.parametrize("markup", MARKUPS)
@repeatable
@given(source=texts)
def test_an_appended_block_is_public_and_found(markup, source):
    block = write([[Span("🎲 #14 "), Span("Ренцо", "bold")], [Span("  `a` (3, 8)")]], markup)
    post = append(source, block, markup)
    readable = read(post, markup)
    assert post.startswith(source)
    start = readable.text.index("🎲")
    assert visible(readable.text[start:].split("\n")) == ["🎲#14Ренцо", "`a`(3,8)"]
    assert GAP not in readable.text[start:]
    assert all(end <= start for _, end in readable.hidden)
