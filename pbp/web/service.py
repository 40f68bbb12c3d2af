"""The bot behind `pbp run`'s desk, which starts again whenever the configuration is saved there."""

import logging
from pathlib import Path
from threading import Event, Lock, Thread

from pbp import config as configuration
from pbp.bot.runner import Bot
from pbp.config import Config
from pbp.schema import Invalid
from pbp.store.database import Database, StoreError
from pbp.web.keys import Keys
from pbp.web.site import Site

log = logging.getLogger(__name__)


class Service(Site):
    def __init__(self, path: Path, config: Config, bot: Bot | None) -> None:
        """There is no bot until there is a configuration."""
        self.path = self._path = path.resolve()
        database = Database(config.database_url).file
        super().__init__(Keys(database.parent if database else config.folder), config.bot.desk, bot)
        self.stop = Event()
        self.crashed = False
        self._thread: Thread | None = None
        self._lock = Lock()

    def start(self) -> None:
        if self.bot and self.bot.campaigns:
            log.info("%s", self.bot.wording("cli.started", names=[each.config.key for each in self.bot.campaigns]))
            self._thread = Thread(target=self._run, args=[self.bot], name="bot")
            self._thread.start()

    def restart(self) -> None:
        with self._lock:
            if self.stop.is_set():
                return
            old = self.bot
            self._halt()
            try:
                config = configuration.load(self._path)
                kept = old.database if old and old.config.database_url == config.database_url else None
                self.bot, self.problems = Bot(config, kept or Database.open(config.database_url)), []
                self.settings = config.bot.desk
            except (Invalid, StoreError) as error:
                self.bot, self.problems = None, error.problems if isinstance(error, Invalid) else [error.reason]
            self.start()

    def close(self) -> None:
        self.stop.set()
        with self._lock:
            self._halt()
            if self.bot:
                # An open SQLite database keeps its latest entries in a second file, which a GM might not copy.
                self.bot.database.close()

    def _run(self, bot: Bot) -> None:
        try:
            bot.run()
        except Exception:
            # A desk that outlived its bot would look healthy to whatever restarts the process.
            log.exception("the bot stopped")
            self.crashed = True
            self.stop.set()

    def _halt(self) -> None:
        if self.bot:
            self.bot.stop.set()
            if self._thread:
                self._thread.join()
            self.bot.close()
