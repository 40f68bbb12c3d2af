import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from pbp.markup import GAP, read

CAPTURES = Path(__file__).parents[2].parent / "shared" / "forums" / "data"


def words(source, markup):
    return read(source, markup).text.replace(GAP, "¤")


def hidden(source, markup):
    readable = read(source, markup)
    return [readable.text[start:end] for start, end in readable.hidden]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('a[quote="renzo"][quote][roll 1d6][/quote] [roll 1d8][/quote]b', "a¤b"),
        ("a[QUOTE author=Bob link=msg=1 date=2]x[/Quote]b", "a¤b"),
        ('[quote="[GM] Bob" post_id=1 time=2]x[/quote]b', "¤b"),
        ("a[quote][quote]x[/quote] [roll 1d6]", "a¤"),
        ("[quote][code][/quote][/code][roll 1d6][/quote]b", "¤b"),
        ("[code][quote][/code]b", "¤b"),
        ("[code=python]x", "¤"),
        ("[noparse][roll 1][/noparse][nobbc][roll 2][/nobbc][PLAIN][roll 3][/PLAIN]", "¤¤¤"),
        ("a[sig][roll 1d6][/sig]", "a¤"),
        ("[img]http://a.example/[1].png[/img]b", "¤b"),
        ("[img=a.png] [roll 1d6] [img]b.png[/img]", "¤ [roll 1d6] ¤"),
        ("[бросок [b]Воровство[/b] Д2]", "[бросок Воровство Д2]"),
        ("[color=#f00][roll [size=85]1d[/size][font=Arial Black]20[/font]][/color]", "[roll 1d20]"),
        ('[spoiler="[roll 1d4]"][roll 1d6][/spoiler][spoiler text="x"]a[/spoiler]', "[roll 1d6]a"),
        ("[url=http://a.example/?a=1&b=2][roll 1d6][/url]", "[roll 1d6]"),
        ("[list=1][*]a[*]b[/list]", "\na\nb"),
        ("a\r\nb\rc", "a\nb\nc"),
    ],
)
def test_bbcode(source, expected):
    assert words(source, "bbcode") == expected


@pytest.mark.parametrize("markup", ["bbcode", "markdown", "html", "plain"])
@pytest.mark.parametrize(
    "text",
    [
        "[roll]1d6[/roll] [[2d6]] [OOC: x] [roll 1d6[fire]] [1] [sic] [roll=2d6]",
        "[code of honour] [quote me on that] [move 2] [size up]",
        "[roll 2*1d4+3*2] and [roll 1d6*2] and [roll 1d8*3]",
        "[roll 1d6[fire]*2+3*2] [roll 2**3**2] [roll 6d10>=7] [roll 1d6rr<2] [roll 1d6!][roll 2d6]",
        "] [roll 1d6[fire]+2*d4*d4]",
        "[roll 1d20]: attack",
        "Go![roll 1d6](for the door)",
        "snake_case_name 2 * 3 * 4",
    ],
)
def test_text_that_is_no_markup_stays(text, markup):
    assert words(text, markup) == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("> [roll 1d6]\n[roll 1d8]\n\n[roll 1d4]", "¤\n\n[roll 1d4]"),
        ("- > x\n- [roll 1d4]", "¤\n[roll 1d4]"),
        ("a `[roll 1d6]` b ``x ` y`` c", "a ¤ b ¤ c"),
        ("a ` b\n\n[roll 1d6] ` c", "a ` b\n\n[roll 1d6] ` c"),
        ("\\`[roll 1d6]\\`", "`[roll 1d6]`"),
        ("```\n[roll 1d6]\n```\na\n~~~\n[roll 1d6]", "¤\na\n¤"),
        ("a\n\n    [roll 1d6]", "a\n\n¤"),
        ("1. a\n\n    [roll 1d6]", "a\n\n[roll 1d6]"),
        ('[roll call](https://example.org/a_(b) "title") [**x**](y)', "roll call x"),
        ("[code](https://example.org) [roll 1d6]", "code [roll 1d6]"),
        ("a ![roll 1d6](a.png) [![b](c.png)](d)", "a ¤ ¤"),
        ("[roll **Thievery** D2] [roll *Thievery* D2] [roll 1d20+**5**]", "[roll Thievery D2] " * 2 + "[roll 1d20+5]"),
        ("*so [roll 2*3*4] then* __a__ ~~b~~ ||[roll 1d6]||", "so [roll 2*3*4] then a b [roll 1d6]"),
        ("\\[roll 2*d4*2\\] [roll 2\\*3]", "[roll 2*d4*2] [roll 2*3]"),
        ("# Title\n\n- a\n- b", "Title\n\na\nb"),
        ('[quote="bob, post:1, topic:2"]\n[roll 1d6]\n\nx\n[/quote]\n[roll 1d4]', "¤\n[roll 1d4]"),
        ("[quote]\n> x\n[/quote]\n[roll 1d4]", "¤\n[roll 1d4]"),
        ('[details="Dice"]\n[roll 1d6]\n[/details] [spoiler]a[/spoiler]', "\n[roll 1d6]\n a"),
        ("`[quote]` [roll 1d6]", "¤ [roll 1d6]"),
        ("a\n>>> b\n\n[roll 1d6]", "a\n¤"),
        (">>> a\n>> b\n> c\n\n[roll 1d6]", "¤\n\n[roll 1d6]"),
        ("<blockquote>[roll 1d6]</blockquote>[roll <b>1d4</b> # <script>]", "¤[roll 1d4 # <script>]"),
        ("&#91;roll 1d6&#93; &amp;", "&#91;roll 1d6&#93; &amp;"),
    ],
)
def test_markdown(source, expected):
    assert words(source, "markdown") == expected


def test_markdown_of_many_thousand_lines_still_skips_quotes_and_code():
    source = (
        "prose\n\n" * 10_000 + "> [roll 1]\n[roll 2]\n\n```\n[roll 3]\n```\n[roll 2*3*4]\n\n    [roll 5]\n\n`[roll 6]`"
    )
    assert re.findall(r"\[roll.*?\]", words(source, "markdown")) == ["[roll 2*3*4]"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>[roll <strong>1d20</strong>+5 # &lt;b&gt;]</p><p>b</p>", "[roll 1d20+5 # <b>]\nb"),
        ("a<br />\nb\n  c", "a\nb c"),
        ("a<blockquote><div><blockquote>x</blockquote>[roll 1d6]</div></blockquote>b", "a¤b"),
        ("a<blockquote>[roll 1d6]", "a¤"),
        ('<div class="codebox"><div>Code</div><pre><code>x</code></pre></div>b', "¤b"),
        ("<div class='post-sig'><div>x</div>[roll 1d6]</div>b", "¤b"),
        ('<aside class="quote no-group"><div class="title">[roll 1d6]</div></aside>b', "¤b"),
        ('<a title="> [roll 1d6]" href=x>a</a><!-- [roll 1d6] --><script>"<b>[roll 1d6]"</script>', "a¤"),
        ("<details><summary>[roll 1d4]</summary>[roll 1d6]</details>", "[roll 1d6]"),
        ('<img src="a.png" alt="[roll 1d6]">', "¤"),
        ('[roll (1d6 + <img class="smiley" alt="8)"> ]', "[roll (1d6 + 8) ]"),
        ('[roll 1d6 # a<img class="smilie smilie_5" alt="Tongue">]', "[roll 1d6 # a ]"),
        ("&#" + "9" * 5000 + ";", "\ufffd"),
    ],
)
def test_html(source, expected):
    assert words(source, "html") == expected


def test_plain_text_skips_only_quoted_lines():
    assert words("> a\n> b\n[b]&amp;[/b]", "plain") == "¤\n[b]&amp;[/b]"


@pytest.mark.parametrize(
    ("source", "markup", "expected"),
    [
        ('a[private="Ренцо, Валира"][roll [b]1d6[/b]][/private]b[hide=5]c[/hide]', "bbcode", ["[roll 1d6]", "c"]),
        ("[private]a[private]b[/private]c[/private]d", "bbcode", ["abc"]),
        ("a[private]b", "bbcode", ["b"]),
        ("[quote][private]a[/private][/quote]b", "bbcode", []),
        ("**a** [x](y) [hide]**b**[/hide] c", "markdown", ["b"]),
        ('a<span class="private-message" data-recipients="x"><span>b</span>c</span>d', "html", ["bc"]),
    ],
)
def test_hidden_text_is_kept_and_listed(source, markup, expected):
    assert hidden(source, markup) == expected


@pytest.mark.parametrize(
    ("markup", "unit"),
    [
        *(("bbcode", unit) for unit in ("[", "[quote]", '[b="', "[img]")),
        *(("markdown", unit) for unit in ("[", ">", "> # a\nb\n", "- ", "[a](", "[quote]")),
        *(("html", unit) for unit in ("<blockquote>", "<", "<a b='", "<!--")),
    ],
)
def test_deep_and_unclosed_markup_loses_nothing_before_it(markup, unit):
    assert read("[roll 1d6]\n\n" + unit * 30_000, markup).text.startswith("[roll 1d6]")


@pytest.mark.parametrize(
    ("engine", "body"), [("phpbb", "div.content"), ("mybb", "div.post_body"), ("smf", "div.inner")]
)
def test_a_rendered_post_holds_the_same_tags_as_its_source(engine, body):
    if not CAPTURES.is_dir():
        pytest.skip("no captures")

    def tags(text, markup):
        return [" ".join(tag.split()) for tag in re.findall(r"\[(?:roll|бросок)[^\]:]*\]", read(text, markup).text)]

    compared = 0
    for page in json.loads((CAPTURES / engine / "expected.json").read_text("utf-8"))["pages"]:
        soup = BeautifulSoup((CAPTURES / engine / page["file"]).read_text("utf-8"), "lxml")
        for post in page["posts"]:
            holder = soup.select_one(f"#p{post['id']}, #post_{post['id']}, #msg{post['id']}")
            source = post.get("raw_source", "")
            # Engines disagree on a quote left open, and MyBB keeps no trace of what a smiley was typed as.
            is_clear = source.count("[quote") == source.count("[/quote") and ":P" not in source
            if holder and holder.select_one(body) and is_clear:
                assert tags(str(holder.select_one(body)), "html") == tags(source, "bbcode"), source
                compared += 1
    assert compared > 20
