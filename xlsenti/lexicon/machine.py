"""Translations of a lexicon's terms from engines: MT and CONTEXT (Demirtas 2013, section 7.2.2)."""

import logging
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from xlsenti.errors import InputError, XlsentiError
from xlsenti.lexicon.contexts import CONTEXTS, Vocabulary, extracted, reply_words, texts_of
from xlsenti.lexicon.lexicon import Lexicon
from xlsenti.lexicon.sentiwordnet import shipped_senses
from xlsenti.text import Language
from xlsenti.text.frequencies import WordFilter, frequencies
from xlsenti.translation import Estimate, Translator
from xlsenti.translation.dictionary import Dictionary, Pair, shipped_dictionary
from xlsenti.translation.engines import has_letter

log = logging.getLogger(__name__)

_MOST_WORDS = 2
"""The most words in a translation that was taken from a context."""
_MOST_EXTRA_WORDS = 4
"""A longer reply to a term alone is an explanation, not a translation."""
_FAULTY = 0.9
"""An engine is at fault if more than this share of its replies are echoes."""
_MOST_LOANWORDS = 2
"""So many echoes may be right even if they are all that a lexicon has."""


@dataclass
class Findings:
    """The translations that one dictionary, engine or context gave, and why others were dropped."""

    name: str
    pairs: list[Pair] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    is_context: bool = False
    shortfall: str = ""
    """What an engine left untranslated, and how to resume."""


@dataclass(frozen=True)
class Machine:
    """The machine translation that a lexicon is built or translated with.

    Parameters
    ----------
    translators : mapping of str to Translator
        The engines, by the name to record for each.
    contexts : sequence of str
        Any of `collocation`, `coordination` and `punctuation`, to try with each engine.
    source_texts : sequence of str, optional
        Texts to take collocations from, in place of the English list.
    target_texts : sequence of str, optional
        Texts to take word frequencies from, in place of the target language's list.
    filtered : bool
        Drop translations whose words are not in the target language.
    collocation_share : float
        The share of the collocations' results to keep, the most frequent first.
    """

    translators: Mapping[str, Translator]
    contexts: Sequence[str] = ()
    source_texts: Sequence[str] | None = None
    target_texts: Sequence[str] | None = None
    filtered: bool = True
    collocation_share: float = 0.1
    failures: list[str] = field(default_factory=list, init=False, compare=False)
    """What a failure or a spent quota left out of the last `findings`, and how to resume."""

    def __post_init__(self) -> None:
        if unknown := [name for name in self.contexts if name not in CONTEXTS]:
            raise InputError(f"there is no context {unknown[0]!r}; choose from {', '.join(CONTEXTS)}")
        if self.contexts and not self.translators:
            raise InputError("contexts are sent to an engine; name one with `engine=`, or leave out `context=`")
        if not 0 < self.collocation_share <= 1:
            raise InputError("the share of collocations to keep must be above 0 and at most 1")

    @property
    def settings(self) -> str:
        """The settings as a lexicon's notes record them."""
        settings = {
            "context": ",".join(self.contexts),
            "collocation-share": self.collocation_share if "collocation" in self.contexts else "",
            "filter": "" if self.filtered else "none",
        }
        return " ".join(f"{name}={value}" for name, value in settings.items() if value)

    def findings(self, lexicon: Lexicon, target: Language, dictionaries: Iterable[Dictionary]) -> list[Findings]:
        """What each engine gives the terms alone, and then in each context. Dictionaries vouch for doubled words."""
        if not self.translators:
            return []
        self.failures.clear()
        listed = {pair.target for dictionary in dictionaries for pair in dictionary.pairs}
        terms, collector = most_useful_first(lexicon), _Collector(self, lexicon.language, target, listed)
        vocabulary = Vocabulary(terms, {}, lexicon.language, target, self.source_texts)
        for name in self.contexts:  # one that cannot work must fail before anything is billed
            CONTEXTS[name].probes(vocabulary)
        found = [collector.alone(name, terms) for name in self.translators]
        for alone in list(found):
            vocabulary = replace(vocabulary, translations={pair.source: pair.target for pair in alone.pairs})
            found += [collector.in_context(alone.name, name, vocabulary) for name in self.contexts]
        for shortfall in filter(None, (findings.shortfall for findings in found)):
            log.warning("%s", shortfall)
        return found

    def estimate(self, lexicon: Lexicon, target: Language) -> Estimate:
        """What `findings` would send. Coordinations can be counted only for the terms that are in the cache."""
        terms, total = most_useful_first(lexicon), Estimate()
        for name, translator in self.translators.items():
            known = translator.known(terms)
            if "coordination" in self.contexts and len(known) < len(terms):
                log.info(
                    "%s: coordinations depend on its translations, so only those of cached terms are counted", name
                )
            lower = {term: target.lower(reply) for term, reply in known.items() if reply != term}
            vocabulary = Vocabulary(terms, lower, lexicon.language, target, self.source_texts)
            probes = (probe for context in self.contexts for probe in CONTEXTS[context].probes(vocabulary))
            total += translator.estimate([*terms, *texts_of(probes)])
        return total


NO_MACHINE = Machine({})


def most_useful_first(lexicon: Lexicon) -> list[str]:
    """The terms that have letters, by how strong and how frequent they are."""
    usage = frequencies(lexicon.language)
    worth = {term: abs(entry.score) * 2 ** usage.zipf(term) for term, entry in lexicon.items() if has_letter(term)}
    return sorted(worth, key=lambda term: (-worth[term], term))


class _Collector:
    """Asks the engines, and keeps the replies that are terms of the target language."""

    def __init__(self, machine: Machine, source: Language, target: Language, listed: Collection[str]) -> None:
        self._machine, self._source, self._target = machine, source, target
        self._cleaner = _ReplyCleaner(source, target, listed)
        self._filter = WordFilter(target, machine.target_texts, source)
        if machine.filtered and not self._filter.is_informed:
            remedy = "`target_corpus=` would give it some"
            log.info("no words of '%s' are known, so only untranslated ones are filtered out; %s", target.code, remedy)

    def alone(self, name: str, terms: list[str]) -> Findings:
        found = Findings(name)
        replies = self._ask(name, terms, found)
        budget = self._machine.translators[name].budget
        is_spent = budget.spent + max(map(len, terms), default=0) > budget.limit
        if terms and not replies and not is_spent:
            raise XlsentiError(found.shortfall)
        self._check_variety(name, replies)
        for term, reply in replies.items():
            self._keep(term, reply_words(reply), len(term.split()) + _MOST_EXTRA_WORDS, found)
        return found

    def in_context(self, engine: str, name: str, vocabulary: Vocabulary) -> Findings:
        context, found = CONTEXTS[name], Findings(f"{engine} {name}", is_context=True)
        probes = list(context.probes(vocabulary))
        replies = self._ask(engine, texts_of(probes), found)
        for probe in probes:
            if probe.text in replies:
                for term, words in zip(probe.terms, extracted(context, probe, replies, self._target), strict=True):
                    self._keep(term, words, _MOST_WORDS, found)
        if context.is_cut:
            self._cut(found)
        other = [pair for pair in found.pairs if pair.target != vocabulary.translations.get(pair.source)]
        found.dropped["not new"], found.pairs = len(found.pairs) - len(other), other
        return found

    def _ask(self, engine: str, texts: list[str], found: Findings) -> dict[str, str]:
        outcome = self._machine.translators[engine].attempt(texts, may_echo=True)
        if outcome.remaining:
            found.dropped["not translated"] = outcome.remaining
            found.shortfall = f"{found.name}: {outcome.shortfall()}"
        if outcome.failed:
            self._machine.failures.append(found.shortfall)
        return {text: reply for text, reply in zip(texts, outcome.translations, strict=True) if reply is not None}

    def _check_variety(self, name: str, replies: dict[str, str]) -> None:
        """An engine that does not know a language may echo every term, and report no error."""
        said = {term: frozenset(reply_words(reply.casefold())) for term, reply in replies.items()}
        echoes = sum(words == set(reply_words(term.casefold())) for term, words in said.items())
        most, remedy = _FAULTY * len(replies), f"check that it knows '{self._target.code}'"
        if echoes > max(most, _MOST_LOANWORDS):
            raise XlsentiError(f"{name} gave the terms back untranslated; {remedy}")

    def _keep(self, original: str, words: list[str], most_words: int, found: Findings) -> None:
        term = self._cleaner.term(original, words)
        if not has_letter(term):
            found.dropped["with nothing to extract"] += 1
        elif len(term.split()) > most_words:
            found.dropped["too long"] += 1
        elif self._machine.filtered and not self._is_translated(original, term, found.is_context):
            found.dropped[f"not in '{self._target.code}'"] += 1
        else:
            found.pairs.append(Pair(original, term))

    def _is_translated(self, original: str, term: str, in_context: bool) -> bool:
        """A term that comes back as it went is a loanword only if it was sent alone and the language uses it."""
        is_echo = self._target.fold(term) == self._target.fold(original)
        if is_echo and (in_context or not self._filter.frequencies.zipf(term)):
            return False
        return self._filter.accepts(term)

    def _cut(self, found: Findings) -> None:
        """Keep the most frequent results, or where frequencies do not tell, those that most bigrams gave."""
        counts = Counter(pair.target for pair in found.pairs)
        ranked = sorted(counts, key=lambda term: (-self._filter.frequencies.zipf(term), -counts[term], term))
        kept = set(ranked[: math.ceil(round(self._machine.collocation_share * len(ranked), 6))])
        found.dropped["too rare"] = sum(counts[term] for term in ranked if term not in kept)
        found.pairs = [pair for pair in found.pairs if pair.target in kept]


class _ReplyCleaner:
    """Puts translations in lower case, and drops words that an engine repeated. `listed` are terms known to be real."""

    def __init__(self, source: Language, target: Language, listed: Collection[str] = ()) -> None:
        self._source, self._target, self._listed = source, target, listed

    def term(self, original: str, words: list[str]) -> str:
        """`berbat` for `Berbat Berbat`, but `yavaş yavaş` stays."""
        lower = [self._target.lower(word) for word in words]
        period = next((n for n in range(1, len(lower)) if lower == lower[:n] * (len(lower) // n)), len(lower))
        if period == 1 and len(lower) > 1 and self._is_doubling(original, words[1], lower[0]):
            period = 2
        return " ".join(lower[:period])

    def _is_doubling(self, original: str, second: str, word: str) -> bool:
        """A true doubling is in a dictionary, mirrors the original's, or makes an adverb."""
        doubled, parts = f"{word} {word}", reply_words(original)
        if doubled in self._listed or doubled in self._shipped or len(set(parts)) < len(parts):
            return True
        senses = shipped_senses().get(original, ()) if self._source.code == "en" else ()
        return second == word and {sense.pos for sense in senses} == {"adverb"}

    @cached_property
    def _shipped(self) -> set[str]:
        try:
            return {pair.target for pair in shipped_dictionary(self._source, self._target).pairs}
        except InputError:
            return set()
