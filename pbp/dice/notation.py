"""From text, as people type it, to a syntax tree."""

import re
from unicodedata import normalize

from ..phrase import Refusal
from .limits import MAX_DEPTH, MAX_LENGTH, MAX_NUMBER, MAX_REPEATS
from .tree import Annotated, Bracketed, Chain, Dice, Match, Modifiers, Negated, Node, Selection

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff"))

# One character for one, so that a place in the folded text is the same place in the typed text.
_ALIKE = dict(zip("аеёорсхумтвдф−–—‐‑‒×✕✖·∙÷", "aeeopcxymtbdf------*****/", strict=True))
_LETTERS = "abcdefghijklmnopqrstuvwxyzабвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_FOLD = str.maketrans(_ALIKE | {letter.upper(): _ALIKE.get(letter, letter) for letter in _LETTERS})

_ADVANTAGE = "adv(?:antage)?|преим(?:уществ(?:ом|о|а|у|е)?)?".translate(_FOLD)
_DISADVANTAGE = "dis(?:adv(?:antage)?)?|помех(?:ой|а|у|и|е)?".translate(_FOLD)
_EDGE = rf"(?:(?:with|c) )?(?:(?P<kh>{_ADVANTAGE})|(?P<kl>{_DISADVANTAGE}))(?![^\W\d])"
_COMPARISON = r"[<>]=?|==?|[≤≥]"

_DICE_WORD = re.compile(rf"[-+(0-9]|[dк](?:[0-9%]|f(?![^\W\d]))|{_EDGE}")
_EDGE_WORD = re.compile(rf"\[[^\]]*\]?|(?:, ?)?(?P<open>\( ?)?(?<![^\W\d]){_EDGE}(?(open) ?\)),?")
_EDGE_HINT = re.compile("adv|dis|п")
_REPEATS = re.compile(r" *([0-9]+) ?x")
_OPERAND = re.compile(r"([0-9]*)( ?)[dк] ?([0-9]+|%|f)|([0-9]+)|\(")
# A Cyrillic "к" before h or l can only be the k of "keep".
_MODIFIER = re.compile(
    rf"(?P<select>[kкpd][hl]|k)(?P<selected>[0-9]*)"
    rf"|(?P<clamp>mi|ma)(?P<bound>[0-9]+)"
    rf"|(?P<trigger>rr|ro|e)(?P<comparison>{_COMPARISON})?(?P<face>-?[0-9]+)"
    rf"|(?P<bang>!)(?![=!])(?P<burst>[0-9]*)"
    rf"|(?P<success>{_COMPARISON}) ?(?P<target>-?[0-9]+)"
)
_NOTE = re.compile(r"\[([^\[\]]*)\]")

_SELECTIONS = {"k": "kh", "кh": "kh", "кl": "kl", "ph": "dh", "pl": "dl"}
_COMPARISONS = {"==": "=", "≤": "<=", "≥": ">="}
_UNMODIFIED = Modifiers()
_AFTER_DICE = frozenset(("", *"+-*/)["))


def looks_like_dice(word: str) -> bool:
    """Whether a tag's first word starts dice notation or arithmetic, rather than a name."""
    return _DICE_WORD.match(word.translate(_INVISIBLE).lstrip().translate(_FOLD)) is not None


class Parser:
    """Reads one expression into `tree`, `repeats` and its groups of `dice`."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise Refusal("dice.too_long", limit=MAX_LENGTH)
        if not text.isascii():
            text = normalize("NFC", text.translate(_INVISIBLE))
        self._typed = " ".join(text.split())
        self._edge: str | None = None
        self._text = self._typed.lower() if text.isascii() else self._typed.translate(_FOLD)
        if _EDGE_HINT.search(self._text):
            self._text = _EDGE_WORD.sub(self._take_edge, self._text)
        self._at = 0
        self.dice: list[Dice] = []
        if not self._text.strip():
            raise Refusal("dice.empty")
        self.repeats = self._repeats() if "x" in self._text else 1
        self._start = self._at
        self._go_to(self._at)
        self.tree = self._sum(0)
        if self._next:
            raise self._unread()
        if self._edge:
            raise Refusal("dice.edge_without_d20")
        if self._start and not self.dice:
            raise Refusal("dice.repeat_without_dice")

    def _take_edge(self, found: re.Match[str]) -> str:
        """Notes advantage or disadvantage wherever it stands, and blanks the word out."""
        if found[0].startswith("["):
            return found[0]
        if self._edge:
            raise Refusal("dice.edge_twice")
        self._edge = "kh" if found["kh"] else "kl"
        return " " * len(found[0])

    def _repeats(self) -> int:
        found = _REPEATS.match(self._text)
        if not found:
            return 1
        if not 1 <= int(found[1]) <= MAX_REPEATS:
            raise Refusal("dice.repeats", limit=MAX_REPEATS)
        self._at = found.end()
        return int(found[1])

    def _go_to(self, at: int) -> None:
        """Moves on to the first character from `at` that is not a space. It is `_next`, which is empty at the end."""
        while (symbol := self._text[at : at + 1]) == " ":
            at += 1
        self._at, self._next = at, symbol

    def _sum(self, depth: int) -> Node:
        first = self._product(depth)
        rest = []
        while (operator := self._next) in ("+", "-"):
            self._go_to(self._at + 1)
            rest.append((operator, self._product(depth)))
        return Chain(first, tuple(rest)) if rest else first

    def _product(self, depth: int) -> Node:
        first = self._signed(depth)
        rest = []
        while (operator := self._next) in ("*", "/"):
            self._go_to(self._at + 1)
            rest.append((operator, self._signed(depth)))
        return Chain(first, tuple(rest)) if rest else first

    def _signed(self, depth: int) -> Node:
        sign = self._next
        if sign in ("+", "-"):
            self._go_to(self._at + 1)
        node = self._operand(depth)
        if self._next == "[" and (found := _NOTE.match(self._text, self._at)):
            self._go_to(found.end())
            node = Annotated(node, self._typed[found.start(1) : found.end(1)].strip())
        return Negated(node) if sign == "-" else node

    def _operand(self, depth: int) -> Node:
        found = _OPERAND.match(self._text, self._at)
        if not found:
            raise self._unread()
        number, space, sides, constant = found.groups()
        if space and self._text[self._start : self._at].strip():
            # "2 d6" is plain enough, but "1d20+5 d6" may as well have lost a plus.
            self._go_to(found.end(1))
            raise self._unread()
        self._go_to(found.end())
        if constant:
            return int(constant)
        if sides:
            return self._dice(_number(number) if number else 1, sides)
        if depth == MAX_DEPTH:
            raise Refusal("dice.too_deep", limit=MAX_DEPTH)
        inner = self._sum(depth + 1)
        if self._next != ")":
            raise self._unread() if self._next else Refusal("dice.unclosed_bracket")
        self._go_to(self._at + 1)
        return Bracketed(inner)

    def _dice(self, number: int, typed_sides: str) -> Dice:
        fate = typed_sides == "f"
        sides = 3 if fate else 100 if typed_sides == "%" else int(typed_sides)
        modifiers = None if self._next in _AFTER_DICE else self._modifiers(top_face=1 if fate else sides)
        if self._edge and (number, sides) == (1, 20):
            plain = modifiers or _UNMODIFIED
            if not (plain.selections or plain.explode):
                number, modifiers = 2, plain._replace(selections=(Selection(self._edge, 1),))
                self._edge = None
        dice = Dice(number, sides, fate, modifiers)
        self.dice.append(dice)
        return dice

    def _modifiers(self, top_face: int) -> Modifiers | None:
        triggers: dict[str, tuple[Match, ...]] = {"rr": (), "ro": (), "e": ()}
        bounds: dict[str, int] = {}
        selections: tuple[Selection, ...] = ()
        success = None
        start = self._at
        while not success and self._next not in _AFTER_DICE and (found := _MODIFIER.match(self._text, self._at)):
            self._go_to(found.end())
            if kind := found["select"]:
                selections += (Selection(_SELECTIONS.get(kind, kind), _number(found["selected"] or "1")),)
            elif kind := found["trigger"]:
                triggers[kind] += (_match(found["comparison"] or "=", found["face"]),)
            elif found["bang"]:
                triggers["e"] += (_match("=", found["burst"] or str(top_face)),)
            elif found["success"]:
                success = _match(found["success"], found["target"])
            elif found["clamp"] in bounds:
                raise Refusal("dice.conflicting_bounds")
            else:
                bounds[found["clamp"]] = _number(found["bound"])
        if triggers["rr"] and triggers["ro"]:
            raise Refusal("dice.conflicting_rerolls")
        if len(bounds) == 2 and bounds["mi"] > bounds["ma"]:
            raise Refusal("dice.conflicting_bounds")
        if self._at == start:
            return None
        return Modifiers(
            triggers["rr"], triggers["ro"], triggers["e"], bounds.get("mi"), bounds.get("ma"), selections, success
        )

    def _unread(self) -> Refusal:
        if not self._next:
            return Refusal("dice.unfinished", text=self._typed)
        rest = self._text[self._at :]
        if re.match(_COMPARISON, rest):
            return Refusal("dice.comparison_without_dice")
        if re.match("k[0-9]", rest) and not self.dice:
            return Refusal("dice.latin_k", corrected=re.sub("[kK](?=[0-9])", "d", self._typed, count=1))
        if found := re.match("r([0-9]{1,7})", rest):
            return Refusal("dice.which_reroll", face=found[1])
        return Refusal("dice.unread", rest=self._typed[self._at :][:40])


def _match(comparison: str, digits: str) -> Match:
    return Match(_COMPARISONS.get(comparison, comparison), _number(digits))


def _number(digits: str) -> int:
    if abs(number := int(digits)) > MAX_NUMBER:
        raise Refusal("dice.number_too_large", limit=MAX_NUMBER)
    return number
