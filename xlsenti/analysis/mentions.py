"""Find what the opinions in a batch of texts are about.

A candidate is a known term, a noun or a compound of nouns. It takes the polarity of the opinion that is said of it.
benchmarks/analysis.py measures the result, and the reaches here were chosen on its even sentences.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlsenti.analysis.vocabulary import Term, TopicVocabulary, WordKinds
from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules
from xlsenti.rules.decision import OPINION
from xlsenti.rules.multilingual import LANGUAGE, shipped_rules
from xlsenti.rules.weighing import Scored
from xlsenti.text.analysis import SPANS
from xlsenti.text.arrays import MISSING, Bools, Ints, count_before, ranges
from xlsenti.text.tokens import Tokens
from xlsenti.verdicts import Verdicts

_WEIGHTS = ("complaint", "concession", "contrast", "despite", "guess", "repetition")
"""Rules that say how much an opinion counts in its text, not whether it is held."""
_DOUBTS = ("condition", "hearsay", "hope", "question", "unreal", "wish")
_FAINT = 0.15
"""An opinion weaker than OPINION but as strong as this counts if its text leans the same way."""
_REACH, _CLAUSE_REACH = 2, 10
"""How many words may stand between a noun and its opinion; and between them if a name opens the sentence."""
_OTHER_CLAUSE = 20
"""Added to the distance of an opinion that is in another clause of the sentence."""
FAR = 1000
"""The distance of an opinion that is out of reach."""
_CLEAR = 0.55
"""The strength of a clear opinion."""
_MILD = 0.6
"""A noun that the lexicon finds less negative than this names a problem, such as `arıza`, rather than being abuse."""
_SUBJECT_SPECIFICITY, _NOUN_SPECIFICITY = 0.02, 0.4
"""Of a name or a word such as `ürün`; and of a noun that is neither a known term nor said to belong to something."""
_QUOTE_WORDS = 14
"""A quote is the topic's sentence, up to so many words on each side."""


class Mentions(NamedTuple):
    """The mentions of topics in some texts, as arrays in the order of the texts. Places count characters."""

    row: Ints
    score: Floats
    """From -1 to 1. NaN for a category's term with no opinion near it, which takes its text's polarity."""
    distance: Ints
    """How far the opinion is from the topic. Near ones make clear quotes."""
    places: Ints
    """A column each for where the topic, its opinion and its quote start and end."""
    category: pa.Array
    """Its name, or ""."""
    specificity: Floats
    """From 0 to 1, how likely it is to be an aspect that a firm can act on rather than the thing under review."""
    key: pa.Array
    """The lemma, or the first of its synonyms, under which it is counted."""
    name: pa.Array
    compound: pa.Array
    """The compound that it stands in, such as `oda kapısı`, if that could name the topic, or else null."""

    def take(self, rows: Ints) -> "Mentions":
        return Mentions(*(column.take(rows) if isinstance(column, pa.Array) else column[rows] for column in self))

    @staticmethod
    def concatenate(parts: Sequence["Mentions"]) -> "Mentions":
        columns = zip(*parts, strict=True)
        return Mentions(*(pa.concat_arrays(c) if isinstance(c[0], pa.Array) else np.concatenate(c) for c in columns))


class _Opinions(NamedTuple):
    """The opinions that are held, in order, by their places in a batch. A last, empty one stands for MISSING."""

    start: Ints
    end: Ints
    value: Floats
    is_problem: Bools
    """Whether it is mildly negative, so that as a noun it may be a topic too."""


class _Candidates(NamedTuple):
    """Nouns and compounds. Each is named by the word at `main`, or by its `term` if it has one."""

    start: Ints
    end: Ints
    main: Ints
    term: Ints
    category: Ints
    """The term whose category it has, or MISSING."""
    is_subject: Bools
    """Whether it is a name, or a word for the thing under review."""
    is_compound: Bools
    """Whether its last two words may name its topic."""

    def take(self, rows: Ints | Bools) -> "_Candidates":
        return _Candidates(*(column[rows] for column in self))  # type: ignore[arg-type]


class MentionFinder:
    """Finds mentions by the opinions that the rules find. Threads may share it.

    Parameters
    ----------
    rules : Rules
        The rule classifier of the texts' language.
    categories : list of Term
        The user's terms, if any.
    """

    def __init__(self, rules: Rules, categories: list[Term]) -> None:
        self.vocabulary = vocabulary = TopicVocabulary(rules.analyser, categories)
        self.rules, self._rules = rules, copy(rules)
        self._rules.analyser = vocabulary.analyser
        self._categories = categories
        self._others: dict[str, MentionFinder] = {}
        # Each has a last item for MISSING.
        terms = [*vocabulary.terms, Term("", "")]
        flags = np.array([(term.is_users, term.describes, bool(term.category)) for term in terms])
        self._is_users, self._describes, self._has_category = flags.T
        self._category_names = pa.array([term.category for term in terms])
        self._topics = pa.array([term.topic for term in terms])
        self._names = pc.if_else(self._describes, self._topics, pa.array([term.text for term in terms]))

    def find(self, texts: list[str], *, binary: bool = False) -> tuple[Verdicts, Mentions]:
        """Give the rules' verdicts and the mentions, both from one analysis of the texts.

        Rows that the rules find to be in another language are read again, by that language's rules and vocabulary.
        """
        [scored] = self._rules.score(Tokens(texts))
        verdicts = self._rules.verdicts(scored, binary=binary, detail=True)
        found, own = self._mentions(scored, verdicts), self._rules.language.code
        languages = verdicts.details.get(LANGUAGE, np.full(len(texts), own))
        parts = [found.take(np.flatnonzero(languages[found.row] == own))]
        for code in sorted(set(languages) - {own, None}):
            if code not in self._others:
                self._others[code] = MentionFinder(shipped_rules(code), self._categories)
            rows = np.flatnonzero(languages == code)
            _, foreign = self._others[code].find([texts[row] for row in rows])
            parts.append(foreign._replace(row=rows[foreign.row]))
        found = Mentions.concatenate(parts)
        return verdicts, found.take(found.row.argsort(kind="stable"))

    def _mentions(self, scored: Scored, verdicts: Verdicts) -> Mentions:
        kinds, opinions = self.vocabulary.kinds(scored.texts), self._opinions(scored, verdicts.scores)
        found = self._candidates(scored, kinds, opinions)
        opinion, distance = self._nearest_opinions(scored, found, opinions)
        is_about = self._is_about(scored, kinds, found, opinions, opinion, distance, verdicts.scores)
        opinion[~is_about], distance[~is_about] = MISSING, FAR
        row, value = scored.texts.row[found.start], np.where(is_about, opinions.value[opinion], np.nan)

        # An adjective gives its category to the noun that it describes, and is a mention only where that is missing.
        describes = self._describes[found.term]
        described = np.full(len(opinions.value), MISSING)
        described[opinion[describes & is_about]] = found.term[describes & is_about]
        category = np.where(self._has_category[found.category], found.category, described[opinion])
        sentence, clause = (scored.matches.spans[span][found.start] for span in ("sentence", "clause"))
        is_target = is_about & ~describes
        is_told = np.where(
            value < 0, np.isin(clause, clause[is_target & ~found.is_subject]), np.isin(sentence, sentence[is_target])
        )
        is_kept = np.where(describes, (distance == 0) & ~is_told, is_about | self._has_category[found.term])
        # A complaint whose opinion is about no noun is about its first one: `Kartım iki gündür yok, rezalet.`
        is_open = (verdicts.scores[row] <= -_CLEAR) & ~np.isin(row, row[is_kept]) & ~describes
        is_open &= ~kinds.is_name[scored.texts.word[found.main]]
        is_kept[np.flatnonzero(is_open)[np.unique(row[is_open], return_index=True)[1]]] = True

        keys, *names = self._keys_and_names(scored, kinds, found)
        kept = np.flatnonzero(is_kept)
        kept = kept[
            self._is_news(found.term[kept], keys.take(kept), row[kept], sentence[kept], value[kept], distance[kept])
        ]
        is_aspect = (found.term != MISSING) | kinds.is_owned[scored.texts.word[found.main]]
        return Mentions(
            row[kept],
            (value / np.hypot(value, 1))[kept],
            distance[kept],
            _places(scored, found.take(kept), opinions, opinion[kept]),
            self._category_names.take(category[kept] % len(self._category_names)),
            np.select([found.is_subject, is_aspect], [_SUBJECT_SPECIFICITY, 1], _NOUN_SPECIFICITY)[kept],
            *(strings.take(kept) for strings in (keys, *names)),
        )

    def _opinions(self, scored: Scored, scores: Floats) -> _Opinions:
        """Select the matches that are held as opinions: not doubted or wished for, and not too faint."""
        texts, matches, weighing = scored
        weights = weighing.factors(*_WEIGHTS)
        values = np.divide(weighing.values, weights, out=np.zeros(len(weights)), where=weights != 0)
        own = self._rules.index.scores[matches.entry]
        is_faint = (
            (np.abs(values) >= _FAINT) & (values * scores[matches.row] > 0) & ((values < 0) | (np.abs(own) >= OPINION))
        )
        held = np.flatnonzero(
            ((np.abs(values) >= OPINION) | is_faint)
            & (weighing.factors(*_DOUBTS) == 1)
            & ~((values > 0) & scored.in_request(matches.start))
        )
        is_problem = (values < 0) & (own > -_MILD)
        none = len(texts.word) - 1
        columns = (matches.start, none), (matches.end, none), (values, 0), (is_problem, False)
        return _Opinions(*(np.append(column[held], last) for column, last in columns))

    def _is_about(
        self,
        scored: Scored,
        kinds: WordKinds,
        found: _Candidates,
        opinions: _Opinions,
        opinion: Ints,
        distance: Ints,
        scores: Floats,
    ) -> Bools:
        """Tell whether each candidate's opinion is near enough. The likelier a subject, the further it reaches."""
        texts, matches, _ = scored
        last_word, is_term = texts.word[found.end - 1], self._has_category[found.term]
        is_name = kinds.is_name[texts.word[found.main]] & (found.term == MISSING)
        is_first = np.diff(matches.spans["sentence"][found.start], prepend=MISSING) != 0
        reach = np.select(
            [is_term, kinds.is_oblique[last_word], is_name, is_first],
            [FAR - 1, 0, np.where(is_first, _CLAUSE_REACH, 0), FAR - 1],
            _REACH,
        )
        is_about = (distance <= reach) | (distance == _OTHER_CLAUSE) & (reach > 0)
        is_predicate = texts.words.has_tag("finite")[last_word] & (opinions.end[opinion] > found.start)
        is_about &= (found.term != MISSING) | ~is_predicate
        # In a complaint, a positive word is more often wished for or remembered than meant.
        value, is_complaint = opinions.value[opinion], scores[texts.row[found.start]] < 0
        return is_about & ((value < 0) | ~is_complaint | ((distance <= 1) & (value >= _CLEAR)))

    def _is_news(self, term: Ints, keys: pa.Array, row: Ints, sentence: Ints, value: Floats, distance: Ints) -> Bools:
        """Tell which mentions do not merely repeat a nearer one of their topic. The user's terms always count."""
        topic = keys.dictionary_encode().indices.to_numpy().astype(np.int64)
        in_text = row * len(keys) + topic
        scope = np.where(self._has_category[term], (sentence + row.max(initial=0) + 1) * len(keys) + topic, in_text)
        order = distance.argsort(kind="stable")
        is_news = np.zeros(len(keys), bool)
        is_news[order[np.unique((2 * scope + (value > 0))[order], return_index=True)[1]]] = True
        is_news &= ~(np.isnan(value) & np.isin(in_text, in_text[~np.isnan(value)]))
        return np.asarray(is_news | self._is_users[term])

    def _nearest_opinions(self, scored: Scored, found: _Candidates, opinions: _Opinions) -> tuple[Ints, Ints]:
        """Give each candidate's opinion, and a distance that grows with the words between and with any doubt."""
        texts, matches, _ = scored
        start, end, position = found.start, found.end, matches.distance
        is_noun = ~self._describes[found.term]
        # The members of a list share the opinions at its ends: `yemekler, servis ve ortam kötü`.
        is_turn = self.vocabulary.is_clause_word(texts.words)[texts.word]
        is_separator = matches.joins | is_turn | texts.words.forms.isin([","])[texts.words.spelling[texts.word]]
        is_listed = (position[start[1:]] - position[end[:-1]] <= 1) & (start[1:] > end[:-1])
        is_listed &= is_separator[end[:-1]] | is_separator[start[1:] - 1]
        opens = np.append(True, ~(is_listed & is_noun[1:] & is_noun[:-1]))[: len(start)]
        firsts, member = np.flatnonzero(opens), opens.cumsum() - 1
        left, right = start[firsts][member], end[np.append(firsts[1:], len(start))[: len(firsts)] - 1][member]

        after, before = opinions.end[:-1].searchsorted(end, "right"), opinions.start[:-1].searchsorted(start) - 1
        right, left = (
            np.where(opinions.start[after] < right, end, right),
            np.where(opinions.end[before] > left, start, left),
        )
        is_adjective = texts.words.is_pos("adjective", "")[texts.word[opinions.end - 1]]
        is_attribute = is_adjective & np.isin(position[opinions.end], position[start[is_noun]])
        is_predicate = np.isin(position[opinions.start], position[end[is_noun]])
        clause, sentence = matches.spans["clause"], matches.spans["sentence"]
        turns = count_before(is_turn)

        def gap(first: Ints, last: Ints) -> Ints:
            """The words between two places, or more where a clause ends between them."""
            words = position[last] - position[first + 1] + _OTHER_CLAUSE * (clause[first] != clause[last])
            return np.where((sentence[first] == sentence[last]) & (turns[first + 1] == turns[last]), words, FAR)

        ahead = np.where(opinions.value[after] == 0, FAR, gap(right - 1, opinions.start[after]))
        behind = np.where(before == MISSING, FAR, gap(opinions.end[before] - 1, left))
        doubt_ahead = (right > end) + 2 * is_attribute[after]
        doubt_behind = (left < start) + 3 * is_predicate[before] + 2 * is_separator[opinions.end[before]]
        if self.vocabulary.file.predicate_last:
            doubt_behind += 1 + 3 * ((behind > 0) | ~is_adjective[before])
        is_ahead = ahead + doubt_ahead < behind + doubt_behind
        opinion, distance = np.where(is_ahead, after, before), np.where(is_ahead, ahead, behind)
        inside = opinions.start[:-1].searchsorted(end) - 1
        is_inside = (inside != MISSING) & (opinions.end[inside] > start)
        # A noun that is a complaint by itself yields to what is said of it: `iade çok kolay oldu`.
        is_inside &= ~(
            is_noun & (opinions.start[inside] >= start) & (opinions.end[inside] <= end) & is_ahead & (ahead <= 1)
        )
        return np.where(is_inside, inside, opinion), np.where(is_inside, 0, distance)

    def _keys_and_names(self, scored: Scored, kinds: WordKinds, found: _Candidates) -> list[pa.Array]:
        word = scored.texts.word
        keys, spellings = (
            pa.array(kinds.key.tolist(), pa.string()),
            pa.array(scored.texts.words.spellings(), pa.string()),
        )
        names = keys if self.vocabulary.file.nouns_from == "morphology" else spellings
        is_term, term = pa.array(found.term != MISSING), found.term % len(self._topics)
        head = word[found.end - 1]
        is_plain = ~kinds.is_oblique & ~scored.texts.words.has_tag("mine", "yours", "accusative", "finite")
        modifier = pa.array(word[found.end - 2], mask=~(found.is_compound & is_plain[head]))
        return [
            pc.if_else(is_term, self._topics.take(term), keys.take(word[found.main])),
            pc.if_else(is_term, self._names.take(term), names.take(word[found.main])),
            pc.binary_join_element_wise(names.take(modifier), spellings.take(head), " "),
        ]

    def _candidates(self, scored: Scored, kinds: WordKinds, opinions: _Opinions) -> _Candidates:
        """Gather the terms and nouns, and join neighbours into compounds."""
        texts, vocabulary = scored.texts, self.vocabulary
        word, words = texts.word, texts.words
        is_noun = kinds.is_noun[word]
        is_problem = opinions.is_problem & (words.is_pos("noun") & ~kinds.is_name)[word[opinions.start]]
        is_noun[opinions.start[(opinions.end - opinions.start == 1) & ~is_problem]] = False
        is_noun[1:] &= ~vocabulary.among(words, "before_verbs")[word[:-1]]
        is_noun[:-1] &= ~vocabulary.among(words, "light")[word[1:]]
        terms = vocabulary.find_terms(texts, kinds)
        is_noun[ranges(terms.start, terms.end - terms.start)] = False
        nouns = np.flatnonzero(is_noun)
        start, end = np.append(terms.start, nouns), np.append(terms.end, nouns + 1)
        order = start.argsort(kind="stable")
        start, end, term = start[order], end[order], np.append(terms.term, np.full(len(nouns), MISSING))[order]

        last_word, is_users = word[end - 1], self._is_users[term]
        joins = (end[:-1] == start[1:]) & kinds.is_bare[last_word[:-1]] & kinds.is_head[last_word[1:]]
        joins &= ~self._describes[term[:-1]] & ~self._describes[term[1:]]
        joins = np.append(False, joins & ~(is_users[:-1] & is_users[1:]))[: len(start)]
        firsts = np.flatnonzero(~joins)
        heads = np.append(firsts[1:], len(start))[: len(firsts)] - 1
        modifiers = np.maximum(heads - 1, firsts)
        # The more telling noun names a compound: `pil` in `pil ömrü`, and `konum` in `otelin konumu`.
        is_generic, is_subject, is_attribute = (
            vocabulary.among(words, name)[last_word] for name in ("generic", "subjects", "attributes")
        )
        rank = np.select([is_users, is_generic, is_subject, is_attribute, term != MISSING], [5, 0, 1, 2, 4], 3)
        main = np.where(rank[modifiers] > rank[heads], modifiers, heads)
        other = modifiers + heads - main
        category = np.where(self._has_category[term[main]], term[main], term[other])
        is_compound = (modifiers < heads) & (np.minimum(rank[main], rank[other]) >= 3) & ~is_users[main]
        is_compound &= (end - start)[heads] + (end - start)[modifiers] == 2
        is_whole = (is_subject | kinds.is_name[last_word])[main] & (term[main] == MISSING)
        found = _Candidates(start[firsts], end[heads], end[main] - 1, term[main], category, is_whole, is_compound)
        return found.take(rank[main] > 0)


def _places(scored: Scored, found: _Candidates, opinions: _Opinions, opinion: Ints) -> Ints:
    """Give the characters at which each topic, its opinion and its quote start and end."""
    texts, sentence = scored.texts, scored.matches.spans["sentence"]
    first, last = np.where(
        opinion == MISSING, (found.start, found.end), (opinions.start[opinion], opinions.end[opinion])
    )
    low, high = np.minimum(first, found.start), np.maximum(last, found.end)
    low = np.maximum(sentence.searchsorted(sentence[low]), low - _QUOTE_WORDS)
    high = np.minimum(sentence.searchsorted(sentence[high - 1], "right"), high + _QUOTE_WORDS)
    high -= texts.ends[texts.word[high - 1]] == SPANS["text"]
    spans = (found.start, found.end), (first, last), (low, high)
    return np.column_stack([edge for span in spans for edge in texts.characters(*span)]).astype(np.int32)
