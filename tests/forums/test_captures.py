"""The adapters against pages that real boards served."""

import re
from datetime import datetime
from email.utils import format_datetime
from urllib.parse import urljoin

import pytest

from pbp import markup
from pbp.forum.contract import Address, Post, Receipt, Source
from pbp.forum.errors import EditConflict, ForumError, LoginRefused, NotAllowed, Rejected
from pbp.forum.registry import adapter_class, adapter_names

from .fakes.base import FakeForum, html, redirect
from .support import THE_START, capture, failure

ENGINES = ("phpbb", "mybb", "smf")
SERVED_AT = {"phpbb": "08:09:00", "mybb": "08:08:50", "smf": "08:17:24"}
LOGGED_IN = {
    "phpbb": redirect("index.php"),
    "mybb": redirect("index.php", **{"Set-Cookie": "mybbuser=2_key; path=/"}),
    "smf": redirect("index.php?action=login2;sa=check;member=2"),
}
LOGIN = re.compile(r"(mode|action)=login|member\.php")
FORMS = {r"mode=reply|newreply|action=post;topic": "reply_form.html", r"mode=edit|action=post;msg": "edit_form.html"}


class Captured(FakeForum):
    """Serves the captured pages; `answers` names the ones for a login, a write, and anything else."""

    def __init__(self, engine, **answers):
        super().__init__()
        self.engine, self.answers, self.expected = engine, answers, capture(engine, "expected.json")
        self.url, self.thread = self.expected["base_url"], str(self.expected["thread_id"])
        self.pages = [page for page in self.expected["pages"] if page["viewer"] == "RollBot"]

    def file(self, name):
        status = self.expected["other_files"].get(name, {}).get("status", 200)
        date = format_datetime(datetime.fromisoformat(f"2026-12-25T{SERVED_AT[self.engine]}Z"), usegmt=True)
        return html(capture(self.engine, name), status, Date=date)

    def handle(self, request):
        if LOGIN.search(request.url):
            name = "login_form.html" if request.method == "GET" else self.answers.get("login")
            return self.file(name) if name else LOGGED_IN[self.engine]
        if name := self.answers.get("write" if request.method == "POST" else "get"):
            return self.file(name)
        for pattern, name in FORMS.items():
            if re.search(pattern, request.url):
                return self.file(name)
        asked = position(request.url)
        return self.file([page for page in self.pages if position(page["request"]) <= asked][-1]["file"])


def position(url):
    found = re.search(r"(?:start=|page=|topic=\d+\.)(\d+)", url)
    return int(found[1]) if found else 0


def expected_posts(pages):
    return [post for page in pages for post in page["posts"] if not post.get("deleted")]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_thread_reads_as_expected(serve, engine):
    forum = serve(Captured(engine))
    bot = forum.adapter()
    expected = expected_posts(forum.pages)
    posts = bot.read(forum.thread, THE_START).posts
    assert len(posts) > 30
    for post, known in zip(posts, expected, strict=True):
        created = datetime.fromisoformat(known["time_utc"])
        assert (post.id, post.author, post.author_id) == (str(known["id"]), known["author"], str(known["author_id"]))
        assert post.created == (created.replace(second=0) if bot.time_step else created)
    access = bot.access(forum.thread)
    assert (access.title, access.can_reply, access.can_edit_others) == (
        "The Sunken Keep / Затонувшая крепость",
        True,
        True,
    )


def test_a_phpbb_guest_reads_the_same_tags_as_the_source_holds(serve):
    forum = serve(Captured("phpbb", get="thread_page2_guest.html"))
    expected = expected_posts(page for page in forum.expected["pages"] if page["viewer"] != "RollBot")
    posts = forum.adapter(username="", password="").page(forum.thread, 10).posts

    def tags(text, kind):
        return [" ".join(tag.split()) for tag in re.findall(r"\[roll [^\]]*\]", markup.read(text, kind).text)]

    assert [post.id for post in posts] == [str(known["id"]) for known in expected]
    assert [tags(post.source.text, "html") for post in posts] == [tags(k["raw_source"], "bbcode") for k in expected]


def a_post(forum):
    return Post("1", "Alice", None, forum.clock.now, "")


def test_phpbb_source_comes_from_the_edit_form(serve):
    forum = serve(Captured("phpbb"))
    text = forum.adapter().source(forum.thread, a_post(forum)).text
    assert text in [post["raw_source"] for post in expected_posts(forum.pages)]


def test_phpbb_tells_an_edit_conflict_by_the_form_coming_back(serve):
    forum = serve(Captured("phpbb", write="edit_conflict.html"))
    bot, post = forum.adapter(), a_post(forum)
    failure(EditConflict, bot.edit, forum.thread, post, bot.source(forum.thread, post), Source("новое", "bbcode"))
    assert sum(request.method == "POST" and "mode=edit" in request.url for request in forum.requests) == 1


@pytest.mark.parametrize(
    ("engine", "name", "receipt"),
    [("phpbb", "reply_awaiting_approval.html", Receipt(held=True)), ("mybb", "reply_double_post.html", Receipt("38"))],
)
def test_a_stored_reply(serve, engine, name, receipt):
    forum = serve(Captured(engine, write=name))
    assert forum.adapter().reply(forum.thread, "🎲 7") == receipt


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("name", "kind", "key"),
    [
        ("error_flood.html", Rejected, "forum.rejected"),
        ("error_locked.html", NotAllowed, "forum.not_allowed"),
        ("error_logged_out_post.html", ForumError, "forum.login_not_kept"),
    ],
)
def test_a_refused_reply(serve, engine, name, kind, key):
    forum = serve(Captured(engine, write=name))
    assert failure(kind, forum.adapter().reply, forum.thread, "🎲 7").reason["say"] == key


@pytest.mark.parametrize(("engine", "limit"), [("phpbb", 60_000), ("mybb", 65_535), ("smf", 20_000)])
def test_a_boards_own_length_limit_is_read_from_its_refusal(serve, engine, limit):
    forum = serve(Captured(engine, write="error_too_long.html"))
    bot = forum.adapter(options={"max_length": "65535" if engine == "smf" else "70000"})
    assert failure(NotAllowed, bot.reply, forum.thread, "x" * (limit + 1)).reason["limit"] == limit


@pytest.mark.parametrize("engine", ENGINES)
def test_a_bad_token_is_surely_not_stored(serve, engine):
    forum = serve(Captured(engine, write="error_bad_token.html"))
    kind = NotAllowed if engine == "mybb" else Rejected
    assert failure(kind, forum.adapter().reply, forum.thread, "🎲 7").reason["words"]


@pytest.mark.parametrize(
    ("engine", "name", "kind", "words"),
    [
        ("phpbb", "error_wrong_password.html", LoginRefused, "incorrect password"),
        ("mybb", "error_wrong_password.html", LoginRefused, "invalid username/password"),
        ("smf", "error_wrong_password.html", LoginRefused, "Password incorrect"),
        ("phpbb", "error_login_attempts.html", LoginRefused, "forum.captcha"),
        ("mybb", "error_login_attempts.html", LoginRefused, "forum.captcha"),
        ("smf", "error_login_too_fast.html", ForumError, "forum.login_too_soon"),
    ],
)
def test_a_refused_login(serve, engine, name, kind, words):
    forum = serve(Captured(engine, login=name))
    assert words in str(failure(kind, forum.adapter().read, forum.thread, None).reason)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_missing_thread(serve, engine):
    forum = serve(Captured(engine, get="error_no_topic.html"))
    reason = failure(ForumError, forum.adapter().read, forum.thread, None).reason
    assert reason["say"] == "forum.no_thread"
    assert re.search("does not exist|missing", reason["words"])


@pytest.mark.parametrize("engine", ENGINES)
def test_only_its_own_adapter_recognises_a_page(engine):
    forum = Captured(engine)
    page = forum.pages[1]
    url, text = urljoin(forum.url, page["request"]), capture(engine, page["file"])
    found = {name: adapter_class(name).recognise(url, text) for name in adapter_names()}
    assert {name: address for name, address in found.items() if address} == {engine: Address(forum.url, forum.thread)}
