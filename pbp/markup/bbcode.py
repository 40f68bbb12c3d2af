"""Reading BBCode: the tags that the supported engines and their usual add-ons know. Any other bracket is text."""

import re
from itertools import groupby

from .model import GAP
from .words import Role, Words

_QUOTES = ("quote", "sig", "signature")
_HIDDEN = ("private", "hide", "hidden", "whisper", "gmonly", "mod")
_VERBATIM = ("code", "icode", "php", "html", "noparse", "nobbc", "plain")
_MEDIA = ("img", "image", "attach", "attachment", "video", "audio", "media", "youtube", "flash")
_SPOILERS = ("spoiler", "ispoiler", "spoil", "details", "nsfw", "cut")
_STYLES = (
    *("b", "i", "u", "s", "strike", "del", "ins", "sub", "sup", "tt", "pre", "mark", "highlight", "abbr"),
    *("color", "colour", "bgcolor", "size", "font", "glow", "shadow", "small", "big"),
    *("left", "center", "centre", "right", "justify", "align", "indent", "float", "ltr", "rtl"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "head", "heading", "list", "ul", "ol", "table"),
    *("url", "iurl", "link", "email", "user", "member", "mention"),
)
_SEPARATORS = {"*": "\n", "li": "\n", "br": "\n", "hr": "\n", "tr": "\n", "td": " ", "th": " ", "tab": " "}

_ROLES: dict[str, Role] = {
    **dict.fromkeys(_STYLES, "style"),
    **dict.fromkeys(_SPOILERS, "spoiler"),
    **dict.fromkeys(_QUOTES, "skipped"),
    **dict.fromkeys(_HIDDEN, "hidden"),
}
NAMES = frozenset((*_ROLES, *_VERBATIM, *_MEDIA, *_SEPARATORS))
# Grouped by first letter, since `re` tries alternatives one by one.
_ANY_NAME = "|".join(
    f"{re.escape(initial)}(?:{'|'.join(name[1:] for name in names)})"
    for initial, names in groupby(sorted(NAMES), key=lambda name: name[0])
)

# Arguments need their "=", so that "[code of honour]" is prose. Only a quoted value may hold a bracket, and those
# are few and short, which keeps the search linear.
TAG = (
    rf"\[(?P<slash>/?)(?P<name>(?ai:{_ANY_NAME}))"
    r"""(?:(?: ++[\w-]++)? *+=(?:[^\[\]\n"]*+"[^"\n]{0,200}+"){0,4}[^\[\]\n]*+)? *+\]"""
)
_TAG = re.compile(TAG)
_ENDS = {name: re.compile(rf"\[/{name}\]", re.IGNORECASE | re.ASCII) for name in _VERBATIM}


def scan(source: str) -> Words:
    words = Words()
    at = 0
    while tag := _TAG.search(source, at):
        words.add(source[at : tag.start()])
        at = take(tag, words)
    words.add(source[at:])
    return words


def take(tag: re.Match[str], words: Words) -> int:
    """Acts on a match of `TAG`, and says where reading goes on. Discourse mixes these tags into Markdown."""
    name = tag["name"].lower()
    if role := _ROLES.get(name):
        if words.skipping and role in ("style", "spoiler"):
            pass  # What a quote leaves open ends with it. Hidden text is not trusted to.
        elif tag["slash"]:
            words.close(f"[/{name}]")
        else:
            if role == "skipped":
                words.add(GAP)
            words.open(f"[/{name}]", role)
    elif tag["slash"]:
        pass
    elif name in _SEPARATORS:
        words.add(_SEPARATORS[name])
    else:
        words.add(GAP)
        return _end_of_media(tag, name) if name in _MEDIA else _end_of_verbatim(tag, name, words)
    return tag.end()


def _end_of_media(tag: re.Match[str], name: str) -> int:
    """Some engines write an image as one tag, so only the very next tag can be its end."""
    following = _TAG.search(tag.string, tag.end())
    return following.end() if following and following[0].lower() == f"[/{name}]" else tag.end()


def _end_of_verbatim(tag: re.Match[str], name: str, words: Words) -> int:
    if end := _ENDS[name].search(tag.string, tag.end()):
        return end.end()
    words.interrupted.append(f"[/{name}]")
    return len(tag.string)
