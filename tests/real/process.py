"""`pbp run` as its own process, playing on the real FlaskBB."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from threading import Event

PATIENCE = 180
"""For how many seconds a condition is looked at before the test gives up."""

SETTINGS = """
poll = "1s"
settle = "1s"
sweep = "{sweep}"
resend_after = "3s"
database = "{database}"

[forums.main]
adapter = "flaskbb"
url = "{url}"
username = "dicebot"
password_file = "password.txt"
pace = 0
"""

CAMPAIGN = """
[[campaign]]
name = "Тени Заморы {topic}"
system = "conan"
language = "ru"
gm = ["admin"]
threads = [{topic}]
deliver = "{deliver}"

[[campaign.characters]]
name = "Ренцо"
player = "alice"
attributes = {{ awareness = 12 }}
skills = {{ thievery = "4|4" }}

[[campaign.characters]]
name = "Валира"
player = "bob"
"""


def until(condition):
    give_up = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < give_up, "it never came to that"
        Event().wait(0.3)
    return found


class Installation:
    def __init__(self, folder, forum, campaigns=1, **settings):
        self.folder, self.forum = folder, forum
        self.topics = [forum.topic("Тени Заморы", "Рынок шумит. [бросок 1к4]") for _ in range(campaigns)]
        self.topic = self.topics[0]
        self._settings = {"url": forum.url, "deliver": "reply", "database": "pbp.sqlite", "sweep": "3s"}
        self.configure(**settings)
        (folder / "password.txt").write_text(forum.password)

    def configure(self, **settings):
        self._settings |= settings
        campaigns = "".join(CAMPAIGN.format(topic=topic, **self._settings) for topic in self.topics)
        (self.folder / "config.toml").write_text(SETTINGS.format(**self._settings) + campaigns, encoding="utf-8")

    def pbp(self, *arguments):
        command = [sys.executable, "-m", "pbp", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=PATIENCE)

    @contextmanager
    def running(self):
        with (self.folder / "log.txt").open("a") as log:
            process = subprocess.Popen([sys.executable, "-m", "pbp", "run", "--no-desk"], cwd=self.folder, stderr=log)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def log(self):
        return (self.folder / "log.txt").read_text(encoding="utf-8")

    def ledger(self):
        return [json.loads(line) for line in self.pbp("ledger", "--json", "--last", "0").stdout.splitlines()]

    def post(self, user, text, topic=None):
        return self.forum.post(user, topic or self.topic, text)

    def thread(self, topic=None):
        """As a reader sees it."""
        return "\n".join(text for _, _, text in self.forum.posts(topic or self.topic))

    def shows(self, text, times=1, topic=None):
        return until(lambda: self.thread(topic).count(text) >= times)
