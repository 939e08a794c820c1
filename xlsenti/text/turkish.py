"""Turkish words as people type them: in any case, without Turkish letters, stretched, spoken, misspelt or run on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from xlsenti.text.alphabet import Alphabet
from xlsenti.text.grammar import Grammar
from xlsenti.text.tokens import APOSTROPHE
from xlsenti.text.turkish_parser import INFINITIVES, PLAIN, Parse, Suffix, TurkishParser, harmony, spell
from xlsenti.text.words import Base, Word, unstretched

_DOUBTFUL = 19.0
"""A parse that costs more is weighed against other spellings of the word."""
_IMPLAUSIBLE = 36.0
_RESPELT = 3.0
_MISTYPED = 9.0
_RUN_ON = 4.0
_RARE_WORD, _RARE_FORM = 6.0, 3.0
_SHORTEST_MISTYPED = 6

_NEGATIVE_VERBS = {"Neg", "Unable"}
_NEGATIVES = _NEGATIVE_VERBS | {"Without", "WithoutHavingDoneSo", "WithoutBeingAbleToHaveDoneSo"}
_VERB_STEMS = _NEGATIVE_VERBS | {"Able", "Acquire", "Become", "Caus", "Hastily", "Pass", "Recip", "Reflex"}
_TRANSPARENT = {"With", "Without", "Ness", "Pass"}
_DERIVED = re.compile(r"(?:s[ıiuü]z|l[ıiuü]k?|[ıiuü]lm[ae]k)$")
_POSSESSORS = {"P1sg", "P2sg", "P1pl", "P2pl", "P3pl"}
_CASES_AFTER_OWNER = {"Nom": "", "Dat": "nA", "Acc": "nI", "Loc": "ndA", "Abl": "ndAn", "Gen": "nIn"}
_TENSES = {"Past", "Narr", "Prog1", "Prog2", "Aor", "Fut", "Cop", "Neces"}
_PARTS_OF_SPEECH = {"Noun": "noun", "Adj": "adjective", "Adv": "adverb"}


class TurkishMorphology:
    """A word is a form of each of its beginnings that ends with a suffix: `beğenilmedi`, `beğenilmek`, `beğenmek`."""

    def __init__(self, grammar: Grammar, vocabulary: frozenset[str]) -> None:
        self._alphabet = Alphabet(grammar)
        self._vocabulary = vocabulary
        self._parser = TurkishParser(vocabulary)
        self._spellings = {typed.translate(PLAIN): right for typed, right in grammar.spellings.items()}
        self._respellings = [(re.compile(pattern), right) for pattern, right in grammar.respellings.items()]
        self._roots: dict[str, tuple[Base, ...]] = {}
        # A word is often typed in several cases.
        self._read = lru_cache(maxsize=1 << 15)(self._readings)

    def read(self, token: str) -> tuple[Word, ...]:
        head, *ending = [token] if token.isalpha() else APOSTROPHE.split(token)
        words = self._read(self._typed(head + "".join(ending)))
        if not ending:
            return words
        # A case or possessive ending after an apostrophe marks a name, such as Güven'in; Süper'di is no name.
        if "finite" in words[0].tags and words[0].pos != "name":
            return words
        if head.istitle():
            name = self._alphabet.lower(head)
            return (Word(name, name, (), "name"),)
        return self._read(self._typed(head))

    def standard(self, token: str) -> tuple[str, ...]:
        typed = self._typed(APOSTROPHE.sub("", token))
        if (right := self._spellings.get(typed.translate(PLAIN))) is not None:
            return tuple(right.split())
        return (_restored(typed),)

    def _typed(self, token: str) -> str:
        """Lower case, but for a capital I, which keyboards without İ use for both ı and i."""
        if token.isascii() and "I" not in token:
            return token.lower()
        lower = self._alphabet.lower(token.replace("I\u0307", "İ").replace("I", "\0")).replace("\0", "I")
        return lower or token

    def _readings(self, typed: str) -> tuple[Word, ...]:
        if (right := self._spellings.get(typed.translate(PLAIN))) is not None:
            return tuple(self._word(word, self._parser.parse(word)) for word in right.split())
        if typed in self._vocabulary:
            # It is read as the term was, so that a term always matches itself.
            spelling = _restored(typed)
            return (self._word(spelling, self._parser.parse(spelling, exact=True)),)
        parse = self._parser.parse(typed)
        if parse is None or parse.cost > _DOUBTFUL:
            limit = min(parse.cost, _IMPLAUSIBLE) if parse else _IMPLAUSIBLE
            cost, parses = min(self._repairs(typed, parse is None), default=(limit, ()))
            if cost < limit:
                return tuple(self._word(repair.spelling, repair) for repair in parses)
        return (self._word(typed, parse if parse and parse.cost < _IMPLAUSIBLE else None),)

    def _repairs(self, typed: str, unknown: bool) -> Iterator[tuple[float, tuple[Parse, ...]]]:
        """Other words that may have been meant, with their costs."""
        spellings = unstretched(typed)
        for word in (typed, *spellings[-1:]):
            spellings += [pattern.sub(right, word) for pattern, right in self._respellings if pattern.search(word)]
        found = False
        for spelling in spellings:
            if parse := self._parser.parse(self._spellings.get(spelling, spelling)):
                found = True
                yield parse.cost + _RESPELT, (parse,)
        if found or not unknown or len(typed) < _SHORTEST_MISTYPED:
            return
        plain = typed.translate(PLAIN)
        for word in {word for shorter in _deletions(plain) for word in self._by_deletion.get(shorter, ())}:
            if word.translate(PLAIN)[0] == plain[0] and (parse := self._parser.parse(word)):
                yield parse.cost + _MISTYPED, (parse,)
        for cut in range(3, len(typed) - 2):
            if plain[:cut] in self._plain or plain[cut:] in self._plain:
                left, right = self._parser.parse(typed[:cut]), self._parser.parse(typed[cut:])
                if left and right:
                    yield left.cost + right.cost + _RUN_ON, (left, right)

    @cached_property
    def _plain(self) -> set[str]:
        return {word.translate(PLAIN) for word in self._vocabulary}

    @cached_property
    def _by_deletion(self) -> dict[str, list[str]]:
        """Vocabulary words by what is left of them without one letter. Words one slip apart share such a key."""
        index = defaultdict(list)
        for word in self._vocabulary:
            if len(word) >= _SHORTEST_MISTYPED and not word.endswith(INFINITIVES):
                for shorter in _deletions(word.translate(PLAIN)):
                    index[shorter].append(word)
        return index

    def _word(self, typed: str, parse: Parse | None) -> Word:
        if parse is None:
            return Word.plain(typed.replace("I", "ı"))
        bases = _bases(parse)
        if root := self._root(parse.stem.lemma):
            bases += [Base(term, negated != bases[-1].negated) for term, negated in root]
        pos, tags = _features(parse.stem.pos, parse.suffixes)
        return Word(parse.spelling, parse.stem.lemma, tuple(dict.fromkeys(bases)), pos, tags)

    def _root(self, lemma: str) -> tuple[Base, ...]:
        """The bases inside a dictionary word that is plainly derived: `hata` in `hatasız`."""
        if lemma not in self._roots:
            ending = _DERIVED.search(lemma)
            parse = self._parser.parse(lemma, ending.start()) if ending and ending.start() > 2 else None
            derived = parse and not parse.slips and parse.suffixes[0].morphemes[-1] in _TRANSPARENT
            self._roots[lemma] = tuple(_bases(parse)) if parse and derived else ()
        return self._roots[lemma]


@lru_cache(maxsize=1)
def _dictionary() -> TurkishParser:
    return TurkishParser()


def _restored(typed: str) -> str:
    """A term typed without Turkish letters gets them, unless it is a likely enough word as it stands."""
    parse = _dictionary().parse(typed) if typed.isascii() or "I" in typed else None
    if parse and parse.slips and parse.spelling.translate(PLAIN) == typed.translate(PLAIN):
        exact = _dictionary().parse(typed, exact=True)
        if exact is None or exact.cost > parse.cost + (_RARE_WORD if exact.stem.lemma == typed else _RARE_FORM):
            return parse.spelling
    return typed.replace("I", "ı")


def _deletions(word: str) -> list[str]:
    return [word, *(word[:i] + word[i + 1 :] for i in range(1, len(word)))]


def _bases(parse: Parse) -> list[Base]:
    """The word cut after each suffix, longest first. A cut that leaves a verb stem is given as an infinitive."""
    stem, spelling = parse.stem, parse.spelling
    cuts, end, negated = [(stem.lemma, False)], len(stem.surface), False
    for suffix in parse.suffixes[:-1]:
        morpheme, start, end = suffix.morphemes[-1], end, end + len(suffix.template)
        negated ^= morpheme in _NEGATIVES
        if morpheme in _NEGATIVE_VERBS:
            # Every verb stem so far has a negative infinitive, which the inability form matches too.
            cuts += [(_infinitive(term[:-3], "mA"), not was) for term, was in cuts if term.endswith(INFINITIVES)]
            if morpheme == "Unable":
                cuts.append((_infinitive(spelling[:start], suffix.template.rstrip("A") + "A"), negated))
        elif morpheme in _VERB_STEMS:
            cuts.append((_infinitive(spelling[:end]), negated))
        else:
            cuts.append((spelling[: end - 1] + "k" if suffix.template[-1] == "ğ" else spelling[:end], negated))
    bases = [Base(spelling), *(Base(term, was != negated) for term, was in reversed(cuts))]
    if owned := _third_person(parse):
        bases.insert(-1, Base(owned))
    return bases


def _infinitive(stem: str, suffixes: str = "") -> str:
    return spell(stem, harmony(stem), suffixes + "mAk")


def _third_person(parse: Parse) -> str | None:
    """`hoşuna` for `hoşuma` and `hoşumuza`: dictionaries give idioms in the third person."""
    first, *rest = parse.suffixes
    if len(rest) in (1, 2) and first.morphemes[-1] in _POSSESSORS and rest[0].morphemes[-1] in _CASES_AFTER_OWNER:
        owner = "sI" if parse.stem.state.endswith("vowel") else "I"
        return spell(parse.stem.surface, parse.stem.vowel, owner + _CASES_AFTER_OWNER[rest[0].morphemes[-1]])
    return None


@lru_cache(maxsize=1 << 14)
def _features(pos: str, suffixes: tuple[Suffix, ...]) -> tuple[str, frozenset[str]]:
    """The part of speech of the whole word, and its tags."""
    morphemes = [morpheme for suffix in suffixes for morpheme in suffix.morphemes]
    is_verb = pos == "verb" or not _VERB_STEMS.isdisjoint(morphemes)
    last_group = max((i for i, morpheme in enumerate(morphemes) if morpheme in _PARTS_OF_SPEECH), default=-1)
    if last_group >= 0 and pos != "name" and morphemes[last_group - 1] != "Zero":
        pos = _PARTS_OF_SPEECH[morphemes[last_group]]
    elif is_verb:
        pos = "verb"
    present = set(morphemes)
    tensed = not _TENSES.isdisjoint(morphemes[last_group + 1 :])
    finite = tensed and present.isdisjoint({"Cond", "Desr", "While"})
    negative = any(suffix.template and suffix.morphemes[-1] in _NEGATIVE_VERBS for suffix in suffixes)
    tags = {
        "finite": finite,
        "negative": negative,
        "denial": negative and finite and "Neces" not in present,
        "condition": "Cond" in present,
        "wish": "Desr" in present and "Past" not in present,
        "unreal": "Past" in present
        and not present.isdisjoint({"Desr", "Neces"} | ({"Aor"} if "Able" in present else set())),
        "necessity": "Neces" in present,
        "plural": "A3pl" in present,
        "past": not present.isdisjoint({"Past", "Narr"}),
    }
    return pos, frozenset(tag for tag, holds in tags.items() if holds)
