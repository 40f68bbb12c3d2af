"""The lines that a reader sees on a page, whether it was fetched, saved by a browser, or copied as text."""

import codecs
import re
import unicodedata
from email import message_from_bytes
from email.errors import MessageError

from pbp import markup
from pbp.forum.errors import ForumError

MAX_BYTES = 10 * 1024 * 1024
HIDE, SHOW = "[private]", "[/private]"

_WIDE = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ARCHIVE = re.compile(rb"(?:From|MIME-Version|Subject):.{0,2000}?multipart/related", re.DOTALL | re.IGNORECASE)
_HTML = re.compile(r"\s*+<[!?A-Za-z]")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a"))


def visible_lines(page: bytes | str) -> list[str]:
    """Without empty lines. What the HTML itself calls a quotation or code is left out, as on any forum."""
    if len(page) > MAX_BYTES:
        raise ForumError("dm.too_big", megabytes=MAX_BYTES >> 20)
    text = (_decoded(page) if isinstance(page, bytes) else page).translate(_INVISIBLE)
    text = _words_of_html(text) if _HTML.match(text) else text.replace(markup.GAP, " ")
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE).encode(errors="replace").decode())
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line for line in lines if line.strip(markup.GAP + " ")]


def _decoded(data: bytes) -> str:
    if _ARCHIVE.match(data):
        data = _page_of_archive(data)
    if wide := next((name for mark, name in _WIDE if data.startswith(mark)), None):
        return data.decode(wide, "replace")
    text = data.decode("utf-8-sig", "replace")
    # Russian text in Windows' code page is nearly all errors as UTF-8; a damaged UTF-8 file has a few.
    return data.decode("cp1251", "replace") if text.count("\ufffd") > len(re.findall("[а-я]", text)) else text


def _page_of_archive(data: bytes) -> bytes:
    """A phone's browser saves a page as MHTML."""
    try:
        parts = [part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html"]
        body = parts[0].get_payload(decode=True) if parts else b""
    except (MessageError, ValueError, RecursionError):
        return b""
    return body if isinstance(body, bytes) else b""


def _words_of_html(html: str) -> str:
    readable = markup.read(html, "html")
    pieces, position = [], 0
    for start, end in readable.hidden:
        hidden = (f"{HIDE}{line}{SHOW}" for line in readable.text[start:end].split("\n"))
        pieces += [readable.text[position:start], "\n".join(hidden)]
        position = end
    return "".join(pieces) + readable.text[position:]
