"""Write a text's terms uninflected, with each negator on the side where the target language has it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from xlsenti.translation.gloss.phrasing import Phrasing
from xlsenti.translation.gloss.terms import Term

_CORRELATIVE_REACH = 4
"""The most words from one correlative to the next."""
_IDIOM_REACH = 5
"""How many terms before a negative verb may make it affirm."""


class _Negation(NamedTuple):
    term: Term
    place: int
    denied: str
    """The words that it negated."""


@dataclass(slots=True)
class _Draft:
    """The words written so far. The numbers are places among them."""

    words: list[str] = field(default_factory=list)
    scope: int = 0
    """What a negator would reach back to: the last content word, with its modifiers."""
    opening: int = 0
    """Where the modifiers of the next content word begin."""
    emphasis: int | None = None
    """A word such as `asla`, which will take the place of the negator."""
    correlative: int | None = None
    """The last `ne`, which a second one would turn into `neither`."""
    nor: int | None = None
    negation: _Negation | None = None
    """The last one, which another may cancel."""
    waiting: int | None = None
    """A negator that is to follow the next content word."""


class PlainWriter:
    """Writes first senses. A negation, whether a suffix or a negator, is moved to the target's side of its word."""

    def __init__(self, source: Phrasing, target: Phrasing, negator: str) -> None:
        self._source = source
        self._target = target
        self._negator = negator
        self._reaching = frozenset((*source.light_verbs, *source.reporting))
        self._copulas = frozenset(source.copulas)

    def write(self, terms: list[Term]) -> list[str]:
        draft = _Draft()
        words = draft.words
        for at, term in enumerate(terms):
            role = term.role
            if role == "content" and not term.negated:
                words.append(term.word)
                if draft.waiting is not None:
                    words.append(words[draft.waiting])
                    words[draft.waiting], draft.waiting = "", None
                if term.source not in self._copulas:
                    draft.scope = draft.opening
                draft.opening = len(words)
            elif term.negated or (role == "negator" and self._source.negators_follow):
                self._write_negation(draft, term, terms[max(at - _IDIOM_REACH, 0) : at])
            elif role == "article":
                # In `iyi bir film değil` the adjective is negated too.
                draft.opening = draft.scope
            elif role == "correlative":
                self._write_correlative(draft, term)
            else:
                words.append(term.word)
                if role == "boundary":
                    draft.scope = draft.opening = len(words)
                    draft.emphasis = draft.correlative = draft.waiting = None
                elif role != "modifier":
                    if term.word == self._negator and self._target.negators_follow:
                        draft.waiting = len(words) - 1
                    draft.scope, draft.opening = draft.opening, len(words)
                elif term.source in self._source.emphatic:
                    draft.opening = len(words)
                    if term.word in self._target.negators:
                        draft.emphasis = len(words) - 1
        return words

    def _write_negation(self, draft: _Draft, term: Term, before: list[Term]) -> None:
        """Write a negator, or a word that its own suffix negates."""
        words, earlier = draft.words, draft.negation
        negator = ""
        if draft.emphasis is not None:
            negator, words[draft.emphasis], draft.emphasis = words[draft.emphasis], "", None
        kind = self._kind(term)
        own = [] if term.role == "negator" else [term.word]
        reaches_back = term.role == "negator" or term.source in self._reaching
        if earlier and reaches_back and earlier.place == draft.scope:
            if self._cancels(term, earlier.term):
                words[earlier.place : earlier.place + 1] = [*own, earlier.denied]
                draft.opening, draft.negation = len(words), None
                return
            reaches_back = False
        if reaches_back and draft.scope == draft.nor:  # `ne koku ne sorun yok` negates once
            words += own
        elif own and kind == "not" and self._source.affirms(each.source for each in (*before, term)):
            words += own
            draft.scope = len(words) - 1
        else:
            has_manner = not reaches_back and kind == "not" and any(map(self._is_manner, before[-1:]))
            if not (reaches_back or has_manner):
                draft.scope = len(words)
            reached = words[draft.scope :]
            denied = " ".join(filter(None, reached + own if has_manner else own + reached))
            words[draft.scope :] = [self._negate(denied, kind, negator)]
            draft.negation = _Negation(term, draft.scope, denied)
        draft.opening, draft.correlative = len(words), None

    def _write_correlative(self, draft: _Draft, term: Term) -> None:
        """One `ne` is `what`, and two that are close together are `neither` and `nor`."""
        words, last, here = draft.words, draft.correlative, len(draft.words)
        words.append(term.word)
        if last is not None and 1 < here - last <= _CORRELATIVE_REACH:
            if last != draft.nor:
                words[last] = self._negate("", "neither", "")
            words[here], draft.nor = self._negate("", "nor", ""), here
        draft.opening = draft.correlative = here

    def _kind(self, term: Term) -> str:
        if term.role == "negator":
            return self._source.negators[term.source]
        return "not" if "verb" in term.tags or term.source in self._reaching else "no"

    def _is_manner(self, term: Term) -> bool:
        return term.source in self._source.manners and not term.negated

    def _cancels(self, term: Term, earlier: Term) -> bool:
        """`beğenmedim değil` negates a negation. `beğenmedim olmamış` is two sentences."""
        if term.role == "negator":
            return self._kind(term) == "not"
        return term.source in self._source.reporting or (earlier.role != "negator" and "finite" not in earlier.tags)

    def _negate(self, text: str, kind: str, negator: str) -> str:
        if negator or kind not in self._target.negations:
            parts = negator or self._negator, text
            return " ".join(parts[::-1] if self._target.negators_follow else parts).strip()
        return self._target.negations[kind].format(text).strip()
