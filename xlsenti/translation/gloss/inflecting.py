"""Write a text's terms in a language that has suffixes for auxiliaries and negation, as Turkish does."""

from functools import cache
from itertools import takewhile

from xlsenti.translation.gloss.phrasing import Forms, Phrasing
from xlsenti.translation.gloss.terms import Term

_NO_TAGS: frozenset[str] = frozenset()
_SUBJECT = frozenset({"first", "third", "plural"})
_NEGATION_REACH = 10
"""How many terms after a negator it may apply to."""


class InflectingWriter:
    """Turns auxiliaries and the negators before a word into its suffixes, for a target that puts verbs last."""

    def __init__(self, source: Phrasing, target: Phrasing, forms: Forms) -> None:
        self._source = source
        self._target = target
        self._forms = forms
        self._conjugate = cache(forms.conjugate)  # at most the dictionary's verbs in each tense
        self._after = cache(self._add_auxiliary)

    def write(self, terms: list[Term]) -> list[str]:
        _resolve_negations(terms, self._source)
        words: list[str] = []
        tags, negation = _NO_TAGS, ""
        # A negative verb waits for the next word, which it negates too: `iyi çalışmıyor`.
        waiting = ""
        for term in terms:
            role = term.role
            if role == "content":
                word, is_verb = self._inflect(term, tags, negation)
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
                    words += (waiting, self._negate_non_verb(negation, tags))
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
        return [*words, waiting, self._negate_non_verb(negation, tags)]

    def _add_auxiliary(self, tags: frozenset[str], auxiliary: str) -> frozenset[str]:
        """Return the tags after one more auxiliary, or after an article if there is none."""
        if not auxiliary:
            return tags - {"verb", "infinitive"} | {"noun"}
        added = frozenset(self._source.auxiliaries[auxiliary])
        if added & _SUBJECT:
            return added
        return (tags - {"verb"} if added & {"being", "having"} else tags) - {"noun"} | added

    def _inflect(self, term: Term, tags: frozenset[str], negation: str) -> tuple[str, bool]:
        """Inflect a term that follows auxiliaries with `tags`, and say whether it is a verb."""
        inflected = term.tags & {"past", "progressive"}
        expected = bool(inflected or tags & {"verb", "infinitive"})
        unexpected = not inflected and (negation in ("no", "without") or bool(tags & {"noun", "being", "having"}))
        sense, is_verb = term.word, self._forms.is_verb
        if expected or unexpected:
            sense = next((one for one in term.senses if is_verb(one, expected=expected) != unexpected), sense)
        if term.senses and is_verb(sense, expected=expected) and negation != "without":
            tags = tags | inflected | ({"negative"} if negation else _NO_TAGS)
            return self._conjugate(sense, tags), True
        return (self._negate_non_verb(negation, tags, sense) if negation else sense), False

    def _negate_non_verb(self, negation: str, tags: frozenset[str], word: str = "") -> str:
        """Write a negation that no verb carries, such as `iyi değildi`."""
        if not negation:
            return ""
        kind = "no" if negation == "not" and "having" in tags and "being" not in tags else negation
        return self._forms.decline(self._target.negations[kind].format(word).strip(), tags)


def _resolve_negations(terms: list[Term], phrasing: Phrasing) -> None:
    """Rewrite `terms` so that one negator stands before each word that is really negated.

    The last negator goes first, so that an earlier one finds what follows it resolved.
    """
    for at in [at for at, term in enumerate(terms) if term.role == "negator"][::-1]:
        clause = list(takewhile(lambda term: term.role != "boundary", terms[at : at + _NEGATION_REACH]))
        if clause[:1] and clause[0].role == "negator":
            start = at
            while start and terms[start - 1].role == "auxiliary":
                start -= 1
            terms[start : at + len(clause)] = _resolve_clause(terms[start:at], clause, phrasing)


def _resolve_clause(before: list[Term], clause: list[Term], phrasing: Phrasing) -> list[Term]:
    """Rewrite the auxiliaries `before` a negator, and the `clause` that it begins."""
    negator, *rest = clause
    head = next((at for at, term in enumerate(rest) if term.role in ("content", "negator")), None)
    if head is None:
        return before + clause
    lead, word, after = rest[:head], rest[head], rest[head + 1 :]
    if phrasing.affirms(term.source for term in before[-1:] + clause):
        clause = [term for term in rest if term.source not in phrasing.sufficiency]
    elif word.role == "negator":
        if (phrasing.negators[negator.source], phrasing.negators[word.source]) == ("not", "without"):
            clause = lead + after
        else:  # `never had no luck` and `no it is not good` negate once
            clause = [negator, *lead, *after] if negator.source in phrasing.emphatic else rest
    elif word.source in phrasing.reporting and (verb := _predicate(after, phrasing)) is not None:
        is_double = after[verb].role == "negator"
        return [*after[:verb], *([] if is_double else [negator]), *after[verb + is_double :]]
    elif after and after[0].source in phrasing.sufficiency:
        clause = [negator, *lead, word, *after[1:]]
    elif after[1:] and after[0].source in phrasing.alternatives and all(term.role != "negator" for term in after):
        clause = [negator, *lead, word, negator, *after[1:]]
    return before + clause


def _predicate(clause: list[Term], phrasing: Phrasing) -> int | None:
    """Find where a negator would stand in a clause that has a subject pronoun or an auxiliary of its own."""
    is_due = False
    for at, term in enumerate(clause):
        if term.role == "auxiliary":
            tags = phrasing.auxiliaries[term.source]
            is_due = is_due or bool(tags and "infinitive" not in tags)
        elif is_due and term.role in ("content", "negator"):
            return at
    return None
