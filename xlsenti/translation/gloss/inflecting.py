"""Write a text's terms in a language that has suffixes for auxiliaries and negation, as Turkish does."""

from functools import cache, lru_cache

from xlsenti.text.phrasing import Forms, Phrasing
from xlsenti.translation.gloss.negation import settle_negations
from xlsenti.translation.gloss.terms import Term

_NO_TAGS: frozenset[str] = frozenset()
_SUBJECT = frozenset({"first", "third", "plural"})
_REMEMBERED = 1 << 18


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
