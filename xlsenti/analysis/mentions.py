"""Find what the opinions in a batch of texts are about.

A candidate is a known term, a noun or a compound of nouns. It takes the polarity of the opinion that is said of it.
benchmarks/analysis.py measures the result, and the reaches here were chosen on its even sentences.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlsenti.analysis.candidates import CandidateFinder, Candidates
from xlsenti.analysis.vocabulary import Term
from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules
from xlsenti.rules.decision import OPINION
from xlsenti.rules.multilingual import LANGUAGE, MultilingualRules
from xlsenti.rules.weighing import Scored
from xlsenti.text.analysis import SPANS
from xlsenti.text.arrays import MISSING, Bools, Ints, count_before
from xlsenti.text.tokens import Tokens
from xlsenti.verdicts import Verdicts

_WEIGHTS = ("complaint", "concession", "contrast", "despite", "guess", "repetition")
"""Rules that say how much an opinion counts in its text, not whether it is held."""
_DOUBTS = ("condition", "consequence", "counterfactual", "hearsay", "hope", "inquiry", "question", "unreal", "wish")
_FAINT = 0.15
"""An opinion weaker than OPINION but as strong as this counts if its text leans the same way."""
_REACH, _CLAUSE_REACH = 2, 10
"""How many words may stand between a noun and its opinion, and the same for a known term or an opening name."""
_OTHER_CLAUSE = 20
"""Added to the distance of an opinion that is in another clause of the sentence."""
FAR = 1000
"""The distance of an opinion that is out of reach."""
_CLEAR = 0.55
"""The strength of a clear opinion."""
_MILD = 0.6
"""A noun that the lexicon finds less negative than this names a problem, such as `arıza`, rather than being abuse."""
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
    specificity: Floats
    """This and the rest are as in `Candidates`."""
    category: pa.Array
    key: pa.Array
    name: pa.Array
    compound: pa.Array

    def take(self, rows: Ints) -> "Mentions":
        columns: list[Any] = [column.take(rows) if isinstance(column, pa.Array) else column[rows] for column in self]
        return Mentions(*columns)

    @staticmethod
    def concatenate(parts: Sequence["Mentions"]) -> "Mentions":
        columns = zip(*parts, strict=True)
        return Mentions(*(pa.concat_arrays(c) if isinstance(c[0], pa.Array) else np.concatenate(c) for c in columns))


class _Opinions(NamedTuple):
    """The opinions that are held, in order, by their places in a batch. A last, empty one stands for MISSING."""

    start: Ints
    end: Ints
    value: Floats


class MentionFinder:
    """Finds mentions by the opinions that the rules find. Threads may share it.

    Parameters
    ----------
    rules : Rules
        The rule classifier of the texts' language.
    categories : list of Term
        The user's terms, if any.

    Attributes
    ----------
    keeps_verdicts : bool
        Whether `find` gives exactly the verdicts of `rules`. Further terms may change how a text is cut into words.
    """

    def __init__(self, rules: Rules, categories: list[Term]) -> None:
        self._candidates, self._categories = CandidateFinder(rules.analyser, categories), categories
        self.rules = rules
        self.keeps_verdicts = not categories and not self._candidates.file.unspaced
        self._others: dict[str, MentionFinder] = {}

    def find(self, texts: list[str], *, binary: bool = False) -> tuple[Verdicts, Mentions]:
        """Give the rules' verdicts and the mentions, both from one analysis of the texts.

        Rows that the rules find to be in another language are read again, by that language's rules and vocabulary.
        """
        [scored] = self.rules.score(Tokens(texts), self._candidates.analyser)
        verdicts = self.rules.verdicts(scored, binary=binary, detail=True)
        found, own = self._mentions(scored, verdicts), self.rules.language.code
        languages = verdicts.details.get(LANGUAGE, np.full(len(texts), own))
        parts = [found.take(np.flatnonzero(languages[found.row] == own))]
        for code in sorted(set(languages) - {own, None}):
            if code not in self._others:
                self._others[code] = MentionFinder(cast(MultilingualRules, self.rules).rules_of(code), self._categories)
            rows = np.flatnonzero(languages == code)
            _, foreign = self._others[code].find([texts[row] for row in rows])
            parts.append(foreign._replace(row=rows[foreign.row]))
        found = Mentions.concatenate(parts)
        return verdicts, found.take(found.row.argsort(kind="stable"))

    def _mentions(self, scored: Scored, verdicts: Verdicts) -> Mentions:
        texts, spans = scored.texts, scored.matches.spans
        opinions, opinion_words = self._opinions(scored, verdicts.scores)
        found = self._candidates.find(texts, opinion_words)
        row, sentence, clause = texts.row[found.start], spans["sentence"][found.start], spans["clause"][found.start]
        opinion, distance = self._nearest_opinions(scored, found, opinions)
        has_category = pc.binary_length(found.category).to_numpy() > 0
        is_about = _is_in_reach(scored, found, opinions.start[opinion], distance, has_category)
        if not self._candidates.file.nouns_from:  # any word may then be a candidate, so it must be next to its opinion
            is_about &= found.is_known | (distance <= 1)
        # In a complaint, a positive word is more often wished for or remembered than meant.
        value = opinions.value[opinion]
        is_about &= (value < 0) | (verdicts.scores[row] >= 0) | ((distance <= 1) & (value >= _CLEAR))
        opinion[~is_about], distance[~is_about], value[~is_about] = MISSING, FAR, np.nan

        # An adjective gives its category to the noun that it describes, and is a mention only where that is missing.
        described, is_target = np.full(len(opinions.value), MISSING), is_about & ~found.describes
        described[opinion[is_about & found.describes]] = np.flatnonzero(is_about & found.describes)
        category = np.where(has_category | (described[opinion] == MISSING), np.arange(len(row)), described[opinion])
        is_told = np.where(
            value < 0, np.isin(clause, clause[is_target & ~found.is_subject]), np.isin(sentence, sentence[is_target])
        )
        is_kept = np.where(found.describes, (distance == 0) & ~is_told, is_about | has_category)
        # A clear complaint that is about no noun is taken to be about its first one.
        is_open = (verdicts.scores[row] <= -_CLEAR) & ~np.isin(row, row[is_kept]) & ~found.describes & ~found.is_name
        is_open &= found.is_known | bool(self._candidates.file.nouns_from)
        is_kept[np.flatnonzero(is_open)[np.unique(row[is_open], return_index=True)[1]]] = True

        # A topic counts once for each polarity in a text, or with a category in a sentence. A user's always counts.
        kept = np.flatnonzero(is_kept)[distance[is_kept].argsort(kind="stable")]
        topic = found.key.dictionary_encode().indices.to_numpy()
        in_text, in_sentence = row * len(topic) + topic, -1 - sentence * len(topic) - topic
        scope = 2 * np.where(has_category, in_sentence, in_text) + (value > 0)
        is_kept[:] = False
        is_kept[kept[np.unique(scope[kept], return_index=True)[1]]] = True
        is_kept &= is_about | ~np.isin(in_text, in_text[is_kept & is_about])
        kept = np.flatnonzero(is_kept | found.is_users)
        return Mentions(
            row[kept],
            value[kept] / np.hypot(value[kept], 1),
            distance[kept],
            _places(scored, found.start[kept], found.end[kept], opinions, opinion[kept]),
            found.specificity[kept],
            found.category.take(category[kept]),
            *(strings.take(kept) for strings in (found.key, found.name, found.compound)),
        )

    def _opinions(self, scored: Scored, scores: Floats) -> tuple[_Opinions, Ints]:
        """Select the matches that are held as opinions, and give the places of the words that are nothing else."""
        texts, matches, weighing = scored
        weights, own = weighing.factors(*_WEIGHTS), self.rules.index.scores[matches.entry]
        values = np.divide(weighing.values, weights, out=np.zeros(len(weights)), where=weights != 0)
        is_faint = (np.abs(values) >= _FAINT) & np.where(
            values < 0, scores[matches.row] < 0, scores[matches.row] >= OPINION
        )
        is_doubted = (weighing.factors(*_DOUBTS) != 1) | ((values > 0) & scored.in_request(matches.start))
        is_held = ((np.abs(values) >= OPINION) | is_faint) & ~is_doubted
        is_problem = (values < 0) & (own > -_MILD) & texts.words.is_pos("noun")[texts.word[matches.start]]
        words = matches.start[is_held & (matches.end - matches.start == 1) & ~is_problem]
        none = len(texts.word) - 1
        columns = (matches.start, none), (matches.end, none), (values, 0)
        return _Opinions(*(np.append(column[is_held], last) for column, last in columns)), words

    def _nearest_opinions(self, scored: Scored, found: Candidates, opinions: _Opinions) -> tuple[Ints, Ints]:
        """Give each candidate's opinion, and their distance in words, which is larger across the end of a clause."""
        texts, matches, _ = scored
        start, end, position, is_noun = found.start, found.end, matches.distance, ~found.describes
        forms, spelling = texts.words.forms, texts.words.spelling[texts.word]
        turn_words = [*self.rules.language.grammar.clause_words, *self._candidates.file.listed("clause_words")]
        is_turn = forms.isin(turn_words)[spelling]
        is_separator = matches.joins | is_turn | forms.isin([","])[spelling]
        after, before = opinions.end[:-1].searchsorted(end, "right"), opinions.start[:-1].searchsorted(start) - 1

        # The members of a list share the opinions at its ends: `yemekler, servis ve ortam kötü`.
        opens = np.ones(len(start), bool)
        is_next = (position[start[1:]] - position[end[:-1]] <= 1) & is_noun[1:] & is_noun[:-1]
        opens[1:] = ~(is_next & (is_separator[end[:-1]] | is_separator[start[1:] - 1]))
        firsts, member = np.flatnonzero(opens), opens.cumsum() - 1
        left, right = start[firsts][member], end[np.append(firsts[1:], len(start))[: len(firsts)] - 1][member]
        left = np.where(opinions.end[before] > left, start, left)
        right = np.where(opinions.start[after] < right, end, right)
        clause, sentence, turns = matches.spans["clause"], matches.spans["sentence"], count_before(is_turn)

        def gap(first: Ints, last: Ints) -> Ints:
            words = position[last] - position[first + 1] + _OTHER_CLAUSE * (clause[first] != clause[last])
            return np.where((sentence[first] == sentence[last]) & (turns[first + 1] == turns[last]), words, FAR)

        ahead = np.where(opinions.value[after] == 0, FAR, gap(right - 1, opinions.start[after]))
        behind = np.where(before == MISSING, FAR, gap(opinions.end[before] - 1, left))
        # An opinion is less likely to be about a noun if it is the next noun's adjective, or the last noun's predicate.
        is_adjective = texts.words.is_pos("adjective", "")[texts.word[opinions.end - 1]]
        is_attribute = is_adjective & np.isin(position[opinions.end], position[start[is_noun]])
        is_predicate = np.isin(position[opinions.start], position[end[is_noun]])
        doubt_ahead = (right > end) + 2 * is_attribute[after]
        doubt_behind = (left < start) + 3 * is_predicate[before] + 2 * is_separator[opinions.end[before]]
        if self._candidates.file.predicate_last:
            doubt_behind += 1 + 3 * ((behind > 0) | ~is_adjective[before])
        is_ahead = ahead + doubt_ahead < behind + doubt_behind

        # A noun inside an opinion's phrase has that opinion, unless it is the whole phrase: `iade çok kolaydı`.
        inside = opinions.start[:-1].searchsorted(end) - 1
        is_whole = is_noun & (opinions.start[inside] >= start) & (opinions.end[inside] <= end)
        is_inside = (inside != MISSING) & (opinions.end[inside] > start) & ~(is_whole & is_ahead & (ahead <= 1))
        choices = [is_inside, is_ahead]
        return np.select(choices, [inside, after], before), np.select(choices, [0, ahead], behind)


def _is_in_reach(scored: Scored, found: Candidates, opinion_start: Ints, distance: Ints, has_category: Bools) -> Bools:
    """Tell whether each candidate's opinion is near enough. The likelier it is the subject, the further it reaches."""
    texts, matches, _ = scored
    last_word = texts.word[found.end - 1]
    is_first = np.diff(matches.spans["sentence"][found.start], prepend=MISSING) != 0
    # A verb's object may have a case ending: `yemeklere bayıldım`, `kargodan memnunum`.
    is_object = ~texts.words.has_tag("locative", "instrumental", "genitive")[last_word] & (opinion_start >= found.start)
    reach = np.select(
        [has_category, found.is_oblique, is_first & ~found.is_name, is_first | found.is_known, found.is_name],
        [_OTHER_CLAUSE + _REACH, np.where(is_object | found.is_known, 0, -1), FAR - 1, _CLAUSE_REACH, 0],
        _REACH,
    )
    is_predicate = texts.words.has_tag("finite")[last_word] & (opinion_start >= found.end) & ~found.is_known
    return np.asarray(((distance <= reach) | ((distance == _OTHER_CLAUSE) & (reach > 0))) & ~is_predicate)


def _places(scored: Scored, start: Ints, end: Ints, opinions: _Opinions, opinion: Ints) -> Ints:
    """Give the characters at which each topic, its opinion and its quote start and end."""
    texts, sentence = scored.texts, scored.matches.spans["sentence"]
    first, last = np.where(opinion == MISSING, (start, end), (opinions.start[opinion], opinions.end[opinion]))
    low, high = np.minimum(first, start), np.maximum(last, end)
    low = np.maximum(sentence.searchsorted(sentence[low]), low - _QUOTE_WORDS)
    high = np.minimum(sentence.searchsorted(sentence[high - 1], "right"), high + _QUOTE_WORDS)
    high -= texts.ends[texts.word[high - 1]] == SPANS["text"]
    spans = (start, end), (first, last), (low, high)
    return np.column_stack([edge for span in spans for edge in texts.characters(*span)]).astype(np.int32)
