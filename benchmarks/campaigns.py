"""One `pbp run` with 1,000 campaigns on a 60-second poll, while a second forum hangs. Linux only; about five minutes.

The forum is a stand-in on loopback that answers as Discourse does, and is read by the Discourse adapter. The bot's
pause between requests is off: at its usual second, one forum cannot be asked 1,000 times a minute.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from pbp.adapters.practice import Practice

from pbp import config
from pbp.bot.runner import Bot
from pbp.forum.contract import Account
from pbp.store import tables
from pbp.store.campaigns import add_campaign
from pbp.store.database import Database

CAMPAIGNS = 1_000
ENTRIES = 100
"""In each ledger at the start."""
POLL = 60
HANGING = 10
BUSY = range(1, CAMPAIGNS + 1, 20)
"""The threads that get a round of posts between two polls."""
ROUNDS = 4
"""Joining, posts, their blocks read back, and one with nothing to do."""
PAGE = 20
PATIENCE = 900

SETTINGS = """
poll = "{poll}s"
[forums.hangs]
adapter = "discourse"
url = "http://127.0.0.1:{hangs}"
[forums.works]
adapter = "discourse"
url = "http://127.0.0.1:{works}"
username = "dicebot"
password_file = "key.txt"
pace = 0
"""
CAMPAIGN = """
[[campaign]]
name = "Game {number}"
system = "conan"
gm = ["gm"]
forum = "{forum}"
threads = [{number}]
characters = [
  {{ name = "Renzo", player = "renzo", attributes = {{ awareness = 12 }}, skills = {{ thievery = "4|4" }} }},
  {{ name = "Valira", player = "valira", attributes = {{ agility = 11 }}, skills = {{ acrobatics = "2|2" }} }},
  {{ name = "Yasmina", player = "yasmina" }},
  {{ name = "Olgerd", player = "olgerd" }},
]
"""
POSTS = [("gm", "The guards close in. [combat]"), ("renzo", "[roll Thievery D2]"), ("valira", "[roll 2d6+1]")]


class Forum(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Page)
        self.threads: dict[int, list[dict[str, Any]]] = defaultdict(list)
        self.reads: list[tuple[float, int]] = []
        self.others = 0
        self._ids = count(1)
        for thread in range(1, CAMPAIGNS + 1):
            for _ in range(PAGE):
                self.add(thread, "renzo", "The market is loud today, and nobody watches their purse. " * 10, 2020)

    def add(self, thread: int, author: str, text: str, year: int | None = None) -> dict[str, Any]:
        number, now = len(self.threads[thread]) + 1, datetime.now(UTC)
        created = datetime(year, 1, number, tzinfo=UTC) if year else now
        post = {"id": next(self._ids), "topic_id": thread, "post_number": number, "post_type": 1}
        post |= {"username": author, "user_id": f"id-{author}", "created_at": created.isoformat(), "raw": text}
        self.threads[thread].append(post)
        return post

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The bot drops its connection as it stops."""


class Page(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Forum

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.removeprefix("/t/").removesuffix(".json")
        if name.isdigit():
            self.server.reads.append((time.monotonic(), int(name)))
            self._answer({"post_stream": {"posts": self.server.threads[int(name)][-PAGE:]}})
        else:
            self.server.others += 1
            self._answer({"current_user": {}})

    def do_POST(self) -> None:
        self.server.others += 1
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._answer(self.server.add(sent["topic_id"], "dicebot", sent["raw"]))

    def _answer(self, content: Any) -> None:
        body = json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def configure(folder: Path, works: int, hangs: int) -> None:
    campaigns = [CAMPAIGN.format(number=CAMPAIGNS + 1 + index, forum="hangs") for index in range(HANGING)]
    campaigns += [CAMPAIGN.format(number=number, forum="works") for number in range(1, CAMPAIGNS + 1)]
    (folder / "config.toml").write_text(SETTINGS.format(poll=POLL, works=works, hangs=hangs) + "".join(campaigns))
    (folder / "key.txt").write_text("a-key")


def give_histories(folder: Path) -> None:
    """One game is played for real, and every campaign gets a copy of its ledger."""
    thread, forum = "9876543210", Practice(Account("x"))
    data = tomllib.loads(CAMPAIGN.format(number=thread, forum="f"))
    settings = config.parse(data | {"forums": {"f": {"adapter": "practice", "url": "x"}}}, folder)
    bot = Bot(settings, Database.throwaway(), adapters={"f": forum})
    bot.poll_once()
    while len(bot.campaigns[0].game.state.entries) < ENTRIES:
        for author, text in [*POSTS, ("gm", "[combat end]")]:
            forum.post(thread, author, text)
        bot.poll_once()
    with bot.database.reading() as connection:
        played = connection.execute(tables.entries.select()).all()
    database = Database.open(settings.database_url)
    with database.transaction() as connection:
        for number in range(1, CAMPAIGNS + 1):
            campaign = add_campaign(connection, f"Game {number}", "")
            bodies = ((row.number, row.body.replace(thread, str(number))) for row in played)
            rows = [{"campaign_id": campaign, "number": entry, "body": body} for entry, body in bodies]
            connection.execute(tables.entries.insert(), rows)
    database.close()
    print(f"{CAMPAIGNS:,} campaigns, with {len(played)} entries each")


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def watch(forum: Forum, bot: "subprocess.Popen[bytes]") -> list[str]:
    """Follow the bot round by round. Returns the targets that it missed."""
    started = time.monotonic()

    def wait_for_thread(thread: int, since: int) -> None:
        while not any(read == thread for _, read in forum.reads[since:]):
            if bot.poll() is not None or time.monotonic() > started + PATIENCE:
                raise SystemExit("The bot ended, or took too long.")
            time.sleep(0.05)
            since = max(since, len(forum.reads) - CAMPAIGNS)

    wait_for_thread(1, 0)
    cpu = cpu_seconds(bot.pid)
    print(f"Start: {time.monotonic() - started:.0f} s, {cpu:.1f} s of CPU")
    first, others, began, missed = 0, 0, None, []
    for number in range(1, ROUNDS + 1):
        wait_for_thread(CAMPAIGNS, first)
        time.sleep(0.2)
        last = max(index for index in range(first, len(forum.reads)) if forum.reads[index][1] == CAMPAIGNS)
        reads, used = forum.reads[first : last + 1], cpu_seconds(bot.pid) - cpu
        took, gap = reads[-1][0] - reads[0][0], f", {reads[0][0] - began:.1f} s after the last" if began else ""
        print(
            f"Round {number}{gap}: {len(reads)} reads and {forum.others - others} other requests"
            f" in {took:.1f} s, {used:.1f} s of CPU",
            flush=True,
        )
        if number > 1 and took > POLL:
            missed.append(f"round {number} outlasted the poll")
        if number == ROUNDS and (forum.others > others or set(Counter(each for _, each in reads).values()) != {1}):
            missed.append("an idle thread cost more than one request")
        first, others, began, cpu = last + 1, forum.others, reads[0][0], cpu + used
        for thread in BUSY if number == 1 else ():
            for author, text in POSTS:
                forum.add(thread, author, text)
    answered = sum("".join(post["raw"] for post in forum.threads[thread]).count("🎲") == 2 for thread in BUSY)
    memory = peak_megabytes(bot.pid)
    print(f"{answered} of {len(BUSY)} busy threads answered once. Peak memory: {memory:.0f} MB")
    return missed + ["some posts went unanswered"] * (answered < len(BUSY)) + ["over 300 MB"] * (memory >= 300)


def main() -> None:
    # A socket that listens and never accepts takes requests and never answers.
    with tempfile.TemporaryDirectory() as folder, Forum() as forum, socket.create_server(("127.0.0.1", 0)) as hangs:
        Thread(target=forum.serve_forever, daemon=True).start()
        configure(Path(folder), forum.server_port, hangs.getsockname()[1])
        give_histories(Path(folder))
        log = Path(folder, "log.txt")
        with log.open("w") as output:
            command = [sys.executable, "-m", "pbp", "run", "--port", "0"]
            bot = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        try:
            missed = watch(forum, bot)
        except SystemExit:
            print(log.read_text(encoding="utf-8")[-2000:])
            raise
        finally:
            bot.kill()
            bot.wait()
            forum.shutdown()
        hangs.settimeout(1)
        with hangs.accept()[0] as connection:
            print(f"The second forum never answered: {connection.recv(1000).splitlines()[0].decode()}")
    if missed:
        raise SystemExit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
