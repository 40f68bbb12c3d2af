"""Logins that a forum refused. They are remembered across restarts, since a few more tries would bring a CAPTCHA."""

import hashlib

from pbp.forum.contract import Account
from pbp.phrase import Phrase
from pbp.store.database import Database
from pbp.store.tables import refused_logins


def refusal(database: Database, account: Account) -> Phrase | None:
    """Why this very password was refused, if it was."""
    with database.reading() as connection:
        row = connection.execute(refused_logins.select().where(refused_logins.c.account == _key(account))).first()
    return row.reason if row and row.digest == _digest(account) else None


def record(database: Database, account: Account, reason: Phrase | None) -> None:
    """Remember a refusal, or with None forget it."""
    with database.transaction() as connection:
        connection.execute(refused_logins.delete().where(refused_logins.c.account == _key(account)))
        if reason:
            connection.execute(
                refused_logins.insert().values(account=_key(account), digest=_digest(account), reason=reason)
            )


def _key(account: Account) -> str:
    return f"{account.url} {account.username}"


def _digest(account: Account) -> str:
    """Four bytes: enough to notice a new password, and too few to confirm a guess at the old one."""
    return hashlib.pbkdf2_hmac("sha256", account.password.encode(), _key(account).encode(), 100_000, dklen=4).hex()
