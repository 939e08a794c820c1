"""Write a text's terms in the target language, with each negation where that language has it."""

from functools import cache, lru_cache

from xlsenti.text.phrasing import Forms, Phrasing
from xlsenti.translation.gloss_negation import settle_negations
from xlsenti.translation.gloss_terms import Term

_NO_TAGS: frozenset[str] = frozenset()
_SUBJECT = frozenset({"first", "third", "plural"})
_REMEMBERED = 1 << 18
_PAIR = 4
"""The most words from one correlative to the next."""


class PlainWriter:
    """Writes first senses, uninflected. A negation that follows its word, as a suffix or a negator, is rewritten."""

    def __init__(self, source: Phrasing, target: Phrasing, negator: str) -> None:
        self._source = source
        self._target = target
        self._negator = negator
        self._reaching = frozenset((*source.light_verbs, *source.reporting))
        self._copulas = frozenset(source.copulas)

    def write(self, terms: list[Term]) -> list[str]:
        words: list[str] = []
        # A negator reaches back to `scope`: the last content word with its modifiers, which began at `opening`.
        scope = opening = 0
        emphasis = correlative = nor = None
        # The last negation, where it stands, and what it negated.
        negation, place, denied = None, -1, ""
        for at, term in enumerate(terms):
            role = term.role
            if role == "content" and not term.negated:
                words.append(term.word)
                if term.source not in self._copulas:
                    scope = opening
                opening = len(words)
            elif term.negated or (role == "negator" and self._source.negators_follow):
                negator = "" if emphasis is None else words[emphasis]
                if emphasis is not None:
                    words[emphasis], emphasis = "", None
                kind, reaches = self._kind(term), role == "negator" or term.source in self._reaching
                own = [] if role == "negator" else [term.word]
                if negation and reaches and place == scope:
                    if self._cancels(term, negation):
                        words[place:], negation = [*own, denied, *words[place + 1 :]], None
                        opening = len(words)
                        continue
                    reaches = False
                if reaches and scope == nor:  # `ne koku ne sorun yok` negates once
                    words += own
                elif own and kind == "not" and self._source.affirms(t.source for t in terms[max(at - 5, 0) : at + 1]):
                    words += own
                    scope = len(words) - 1
                else:
                    is_manner = not reaches and kind == "not" and at > 0 and self._is_manner(terms[at - 1])
                    place = scope = scope if reaches or is_manner else len(words)
                    denied = " ".join(filter(None, words[scope:] + own if is_manner else own + words[scope:]))
                    words[scope:], negation = [self._negate(denied, kind, negator)], term
                opening, correlative = len(words), None
            elif role == "article":
                # In `iyi bir film değil` the adjective is negated too.
                opening = scope
            else:
                words.append(term.word)
                if role == "boundary":
                    scope = opening = len(words)
                    emphasis = correlative = None
                elif role == "correlative":
                    opening = len(words) - 1
                    if correlative is not None and 1 < opening - correlative <= _PAIR:
                        if correlative != nor:
                            words[correlative] = self._negate("", "neither", "")
                        words[-1], nor = self._negate("", "nor", ""), opening
                    correlative = opening
                elif role != "modifier":
                    scope, opening = opening, len(words)
                elif term.source in self._source.emphatic:
                    opening = len(words)
                    emphasis = opening - 1 if term.word in self._target.negators else emphasis
        return words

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
            return f"{negator or self._negator} {text}".strip()
        return self._target.negations[kind].format(text).strip()


class InflectingWriter:
    """Turns auxiliaries and the negators before a word into its suffixes, for a target that puts verbs last."""

    def __init__(self, source: Phrasing, target: Phrasing, forms: Forms) -> None:
        self._source = source
        self._target = target
        self._forms = forms
        self._word = lru_cache(_REMEMBERED)(self._inflect)
        self._after = cache(self._add_auxiliary)

    def write(self, terms: list[Term]) -> list[str]:
        settle_negations(terms, self._source)
        words: list[str] = []
        tags, negation = _NO_TAGS, ""
        # A negative verb waits for the next word, which it negates too: `iyi çalışmıyor`.
        waiting = ""
        for term in terms:
            role = term.role
            if role == "content":
                word, is_verb = self._word(term, tags, negation)
                if negation and is_verb:
                    word, waiting = waiting, word
                    words.append(word)
                elif waiting:
                    words += (word, waiting)
                    waiting = ""
                else:
                    words.append(word)
                tags, negation = _NO_TAGS, ""
            elif role == "auxiliary":
                tags = self._after(tags, term.source)
            elif role == "article":
                tags = self._after(tags, "")
            else:
                if role != "modifier" and (waiting or negation):
                    words += (waiting, self._bare(negation, tags))
                    waiting = negation = ""
                if role == "negator":
                    negation = self._source.negators[term.source]
                elif role == "boundary":
                    tags = _NO_TAGS
                if role != "negator":
                    words.append(term.word)
                elif term.senses and term.source in self._source.emphatic:
                    # A dictionary's `artık değil` for `no longer` would negate a second time.
                    words += (word for word in term.word.split() if word not in self._target.negators)
        return [*words, waiting, self._bare(negation, tags)]

    def _add_auxiliary(self, tags: frozenset[str], auxiliary: str) -> frozenset[str]:
        """The tags after one more auxiliary, or after an article if there is none."""
        if not auxiliary:
            return tags - {"verb", "infinitive"} | {"noun"}
        added = frozenset(self._source.auxiliaries[auxiliary])
        if added & _SUBJECT:
            return added
        return (tags - {"verb"} if added & {"being", "having"} else tags) - {"noun"} | added

    def _inflect(self, term: Term, tags: frozenset[str], negation: str) -> tuple[str, bool]:
        """The term's form after auxiliaries with `tags`, and whether it is a verb."""
        inflected = term.tags & {"past", "progressive"}
        expected = bool(inflected or tags & {"verb", "infinitive"})
        unexpected = not inflected and (negation in ("no", "without") or bool(tags & {"noun", "being", "having"}))
        senses = term.senses or [term.source]
        is_verb = {sense: bool(term.senses) and self._forms.is_verb(sense, expected=expected) for sense in senses}
        fitting = (sense for sense in senses if (expected or unexpected) and is_verb[sense] != unexpected)
        sense = next(fitting, senses[0])
        if is_verb[sense] and negation != "without":
            tags = tags | inflected | ({"negative"} if negation else _NO_TAGS)
            return self._forms.conjugate(sense, tags), True
        return (self._bare(negation, tags, sense) if negation else sense), False

    def _bare(self, negation: str, tags: frozenset[str], word: str = "") -> str:
        """A negation that no verb carries."""
        if not negation:
            return ""
        kind = "no" if negation == "not" and "having" in tags and "being" not in tags else negation
        return self._forms.decline(self._target.negations[kind].format(word).strip(), tags)
