from .support import PRACTICE, ROOM, Club


def test_copying_loses_and_doubles_nothing_until_the_blocks_are_pasted():
    club = Club(PRACTICE)
    club.post("alice", "[roll 1d6 # first]")
    [first] = club.copy()
    club.wait(days=3)
    assert club.copy() == [first]
    club.post("alice", "[roll 1d6 # second]")
    [both] = club.copy()
    assert both.text.startswith(first.text) and (both.text.count("first"), both.text.count("second")) == (1, 1)
    club.post("gm", first.text)
    assert "first" not in club.copy()[0].text and "second" in club.copy()[0].text
    club.post("gm", club.copy()[0].text)
    assert (club.copy(), club.flags) == ([], [])
    assert [post.author for post in club.clock.posts(ROOM)] == ["alice", "alice", "gm", "gm"]


def test_what_the_forum_would_not_take_at_once_comes_as_several_posts():
    club = Club(PRACTICE)
    club.adapter.max_length = 500
    club.post("alice", " ".join(f"[roll 1d6 # label{number}x]" for number in range(30)))
    copies = club.copy()
    assert len(copies) > 1 and all(len(copy.text) <= 500 for copy in copies)
    assert all("".join(copy.text for copy in copies).count(f"label{number}x") == 1 for number in range(30))


def test_nothing_is_offered_where_the_bot_posts_by_itself():
    club = Club(PRACTICE, deliver="reply")
    club.campaign.command("doom +1", club.clock.now())
    assert club.copy() == []


def test_where_nobody_may_reply_the_bot_appends_and_the_gm_copies_the_rest():
    club = Club(PRACTICE, deliver="edit")
    club.adapter.replies = False
    club.post("gm", "[combat]")
    for _ in range(12):
        club.wait(hours=5)
    club.post("Old Bob", "[roll 1d6 # late]")
    [copy] = club.copy()
    club.wait(minutes=5)
    assert "⏰" in copy.text and "late" not in copy.text
    assert club.copy() == [copy]
    assert [post.source.text.count("/pbp") for post in club.clock.posts(ROOM)] == [1, 1]
