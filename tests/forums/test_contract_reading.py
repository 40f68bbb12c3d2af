"""What every adapter promises of a read."""

import logging
import traceback
from datetime import timedelta
from urllib.parse import urlsplit

import pytest

from pbp import markup
from pbp.forum.contract import Mark
from pbp.forum.errors import ForumError, LoginRefused
from pbp.forum.registry import detect

from .fakes.base import LOST, PASSWORD, TITLE, html, redirect
from .support import THE_START, failure, ids, last, mark, needs

QUOTES = {
    "bbcode": "[quote=Alice][roll 1d4][/quote]\nЯ следом. [roll 1d10]",
    "markdown": "> [roll 1d4]\n\nЯ следом. [roll 1d10]",
    "html": "<blockquote>[roll 1d4]</blockquote><p>Я следом. [roll 1d10]</p>",
    "plain": "> [roll 1d4]\nЯ следом. [roll 1d10]",
}


def words(bot, forum, post):
    source = post.source or bot.source(forum.thread, post)
    return markup.read(source.text, source.markup).text


def test_a_long_thread_is_read_whole_and_in_order(forum, bot):
    forum.fill(forum.page_size * 2 + 3)
    posts = bot.read(forum.thread, THE_START).posts
    assert ids(posts) == ids(forum.posts)
    for post, stored in zip(posts, forum.posts, strict=True):
        assert post.author == stored.author
        assert post.created.utcoffset() == timedelta(0)
        assert timedelta(0) <= stored.created - post.created <= bot.time_step
    assert len({post.author_id for post in posts}) == 3


def test_a_read_reaches_its_mark_without_a_gap(forum, bot):
    forum.fill(forum.page_size)
    reading = bot.read(forum.thread, None)
    new = forum.fill(forum.page_size * 2 + 1)
    posts = bot.read(forum.thread, mark(reading.posts[-1]), reading.hint).posts
    assert ids(posts) == ids(forum.posts[-len(posts) :])
    assert len(posts) > len(new)


def test_a_read_goes_past_a_mark_that_was_deleted(forum, bot):
    forum.fill(forum.page_size)
    reading = bot.read(forum.thread, None)
    forum.delete(forum.posts[-1])
    forum.fill(2)
    posts = bot.read(forum.thread, mark(reading.posts[-1]), reading.hint).posts
    assert ids(posts[-3:]) == ids(forum.posts[-3:])


@pytest.mark.parametrize("more", [-1, 0, 3])
def test_an_idle_thread_costs_one_request(forum, bot, more):
    forum.fill(forum.page_size * 2 + more)
    reading = bot.read(forum.thread, None)
    forum.clock.advance(3 * 86_400)
    forum.requests.clear()
    again = bot.read(forum.thread, mark(reading.posts[-1]), reading.hint)
    assert len(forum.requests) == getattr(forum, "idle_requests", 1)
    assert again.posts[-1] == reading.posts[-1]


def test_the_time_is_the_forums_own(forum, bot):
    now = bot.read(forum.thread, None).now
    assert timedelta(0) <= forum.clock.now - now < timedelta(seconds=30)


def test_a_thread_reads_at_every_length_around_a_full_page(forum, bot):
    hint = ""
    for length in (forum.page_size * pages + over for pages in (1, 2) for over in (-1, 0, 1)):
        forum.fill(length - len(forum.posts))
        for known in ("", hint):
            reading = bot.read(forum.thread, THE_START, known)
            assert ids(reading.posts) == ids(forum.posts)
        hint = reading.hint
    for _ in range(2):
        gone = reading.posts[-1]
        forum.delete(forum.posts[-1])
        reading = bot.read(forum.thread, mark(gone), hint)
        assert reading.posts[-1].id == str(forum.visible()[-1].id)
        assert not bot.exists(forum.thread, gone.id, gone.created)


def test_a_page_past_the_end_still_leads_to_the_newest_post(forum, bot):
    added = forum.fill(forum.page_size * 2 + 2)
    hint = bot.read(forum.thread, None).hint
    for post in added[-5:]:
        forum.delete(post)
    assert bot.read(forum.thread, None, hint).posts[-1].id == str(forum.posts[-1].id)


@pytest.mark.parametrize("moment", range(1, 5))
@pytest.mark.parametrize("change", ["deleted", "restored"])
def test_posts_that_shift_during_a_read_leave_no_hole(forum, bot, change, moment):
    moving, *steady = forum.fill(forum.page_size * 2 + 4)
    bot.read(forum.thread, None)
    if change == "restored":
        forum.delete(moving)
    forum.requests.clear()

    def shift(_request):
        if len(forum.requests) == moment:
            forum.delete(moving) if change == "deleted" else forum.posts.insert(1, moving)

    forum.interrupt = shift
    read = ids(bot.read(forum.thread, THE_START).posts)
    assert [post_id for post_id in read if post_id != str(moving.id)] == ids([forum.posts[0], *steady])


def test_cyrillic_and_emoji_arrive_as_typed(forum, bot):
    forum.add("Борис", "Крадусь, ёж в кармане 🎲 «тихо» [бросок Воровство сл2]")
    assert forum.posts[-1].text in words(bot, forum, last(bot, forum))


@pytest.mark.parametrize("viewer", ["moderator", "member", "guest"])
def test_quotes_and_signatures_are_not_the_authors_words(forum, viewer):
    if viewer == "guest":
        needs(forum, "guest")
    forum.moderator = viewer == "moderator"
    bot = forum.adapter(username="", password="") if viewer == "guest" else forum.adapter()
    forum.add("Борис", QUOTES[bot.markup], signature="[roll 1d20]")
    text = words(bot, forum, last(bot, forum))
    assert "[roll 1d10]" in text
    assert "1d4" not in text
    assert "1d20" not in text


def test_a_fingerprint_follows_the_content_alone(forum, bot):
    stored = forum.add("Alice", "Бью. [roll 1d6]", signature="старая")
    before = last(bot, forum)
    stored.signature = "новая"
    forum.clock.advance(2 * 86_400)
    assert last(bot, forum) == before
    forum.change(stored, "Бью. [roll 1d8]")
    after = last(bot, forum)
    assert after.fingerprint != before.fingerprint
    assert after.created == before.created


def test_source_is_fetched_afresh(forum, bot):
    stored = forum.add("Alice", "Бью. [roll 1d6]")
    post = last(bot, forum)
    forum.change(stored, "Бью. [roll 1d8]")
    assert "[roll 1d8]" in bot.source(forum.thread, post).text


@pytest.mark.parametrize("how", ["delete", "hide", "moderation"])
def test_a_deleted_hidden_or_unapproved_post_is_not_there(forum, bot, how):
    needs(forum, how)
    stored, _ = forum.fill(2)
    first, gone, kept = bot.read(forum.thread, THE_START).posts
    assert bot.exists(forum.thread, gone.id, gone.created)
    if how == "delete":
        forum.delete(stored)
    else:
        stored.state = {"hide": "hidden", "moderation": "held"}[how]
    assert ids(bot.read(forum.thread, THE_START).posts) == ids([first, kept])
    assert not bot.exists(forum.thread, gone.id, gone.created)
    assert bot.exists(forum.thread, kept.id, kept.created)


def test_the_source_of_a_deleted_post_is_a_failure(forum, bot):
    stored = forum.add("Alice", "Бью. [roll 1d6]")
    post = last(bot, forum)
    forum.delete(stored)
    with pytest.raises(ForumError):
        bot.source(forum.thread, post)


def test_a_last_page_of_hidden_posts_is_not_an_empty_thread(forum, bot):
    needs(forum, "hide")
    forum.fill(forum.page_size)[-1].state = "hidden"
    assert last(bot, forum).id == str(forum.visible()[-1].id)


def test_a_missing_thread_is_a_failed_read(forum, bot):
    with pytest.raises(ForumError):
        bot.read(forum.missing_thread, None)


@pytest.mark.parametrize(
    "response",
    [
        html("<html><body><h1>Checking your browser</h1></body></html>"),
        html("<html><body>Just a moment…</body></html>", 403, **{"cf-mitigated": "challenge"}),
        html("<html><body>Технические работы</body></html>", 503),
        html("<html><body>nginx</body></html>", 404),
        html(""),
        LOST,
    ],
    ids=["guard", "challenge", "maintenance", "not-found", "blank", "reset"],
)
def test_a_strange_answer_is_neither_an_empty_thread_nor_a_deletion(forum, bot, response):
    post = last(bot, forum)
    forum.interrupt = lambda _request: response
    failure(ForumError, bot.read, forum.thread, THE_START)
    failure(ForumError, bot.exists, forum.thread, post.id, post.created)
    forum.interrupt = None
    forum.clock.advance(3600)
    assert last(bot, forum) == post


def test_a_page_that_stops_halfway_is_a_failed_read(forum, bot):
    forum.fill(5)
    last(bot, forum)

    def cut(request):
        status, headers, body = forum.handle(request)
        return status, headers, body[: len(body) * 2 // 3]

    forum.interrupt = cut
    failure(ForumError, bot.read, forum.thread, THE_START)


def test_an_endless_page_is_a_failed_read(forum, bot):
    last(bot, forum)
    bot.session.size = 50
    assert failure(ForumError, bot.read, forum.thread, None).reason == {"say": "forum.no_answer", "cause": "large"}


def test_retry_after_is_obeyed(forum, bot):
    last(bot, forum)
    forum.interrupt = lambda _request: html("", 429, **{"Retry-After": "120"})
    assert failure(ForumError, bot.read, forum.thread, None).retry_after == 120
    forum.interrupt = None
    forum.requests.clear()
    failure(ForumError, bot.read, forum.thread, None)
    assert not forum.requests
    forum.clock.advance(120)
    assert bot.read(forum.thread, None).posts


def test_a_lapsed_login_is_noticed_and_renewed_once(forum, bot):
    needs(forum, "login")
    last(bot, forum)
    forum.lapse()
    assert ids(bot.read(forum.thread, THE_START).posts) == ids(forum.posts)
    assert len(forum.passwords_tried) == 2


def test_a_login_that_never_holds_is_a_failed_read(forum, bot):
    needs(forum, "login")
    forum.interrupt = lambda _request: forum.lapse()
    with pytest.raises(ForumError):
        bot.read(forum.thread, None)
    assert len(forum.passwords_tried) == 1


def test_a_login_that_never_holds_is_not_repeated_at_every_poll(forum, bot):
    needs(forum, "login")
    forum.interrupt = lambda _request: forum.lapse()
    for _ in range(8):
        assert failure(ForumError, bot.read, forum.thread, None).reason == {"say": "forum.login_not_kept"}
        forum.clock.advance(60)
    assert len(forum.passwords_tried) == 2
    forum.interrupt = None
    forum.clock.advance(900)
    assert bot.read(forum.thread, None).posts


def test_a_wrong_password_is_sent_once_and_told_to_nobody(forum, caplog):
    caplog.set_level(logging.DEBUG)
    bot = forum.adapter(password="wrong-" + PASSWORD)
    for _ in range(3):
        error = failure(LoginRefused, bot.read, forum.thread, None)
    failure(LoginRefused, bot.access, forum.thread)
    assert len(forum.passwords_tried) == 1
    assert PASSWORD not in "".join(traceback.format_exception(error)) + str(error.reason) + caplog.text
    assert not any(PASSWORD in request.url for request in forum.requests)


@pytest.mark.parametrize("status", [302, 307])
@pytest.mark.parametrize("moment", range(1, 4))
def test_a_redirect_takes_nothing_to_another_host(forum, bot, status, moment):
    away = redirect("https://elsewhere.example/login", status)
    forum.interrupt = lambda _request: away if len(forum.requests) >= moment else None
    with pytest.raises(ForumError):
        for _ in range(3):
            bot.read(forum.thread, Mark(forum.clock.now))
    assert "elsewhere.example" not in {urlsplit(request.url).hostname for request in forum.requests}


def test_access_tells_the_rights_and_writes_nothing(forum, bot):
    forum.fill(2)
    before = [post.text for post in forum.posts]
    access = bot.access(forum.thread)
    assert "title" in forum.lacks or access.title == TITLE
    assert access.can_reply in ((False, None) if "reply" in forum.lacks else (True, None))
    if not forum.lacks & {"edit", "rights"}:
        assert access.can_edit_others is True
        forum.moderator = False
        assert bot.access(forum.thread).can_edit_others is False
    assert [post.text for post in forum.posts] == before


def test_a_pasted_address_is_recognised(forum):
    name, address = detect(forum.thread_url)
    assert (name, address.url.rstrip("/"), address.thread) == (forum.engine, forum.url.rstrip("/"), forum.thread)
    assert len(forum.requests) == 1
