"""List the likely endings of Turkish words, with what each makes of a stem, and compile the parser's tables."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from xlsenti.text.arrays import Ragged, Strings, lengths_of
from xlsenti.text.key_tables import KeyFilter, KeyTable
from xlsenti.text.turkish import parser
from xlsenti.text.turkish.parser import HIGH_VOWELS, LEMMA, SURFACE, VERB_ROOT, harmonise
from xlsenti.text.words import PARTS_OF_SPEECH, tag_bits

RAREST = 230
"""The highest cost of a stem's state together with an ending. 3 in 10,000 distinct words of real text cost more."""
_RIVALS = 2
"""How many chains are kept of those that are typed alike."""
_BIASES = {("Inf2", "P1sg", "Nom"): 40, ("Inf2", "Abl"): 40, ("Inf2", "Zero"): 40}
"""In opinions `almam`, `almadan` and `almayız` are negative forms, not forms of the noun `alma`."""

_NEGATIVE_VERBS = {"Neg", "Unable"}
_NEGATIVES = _NEGATIVE_VERBS | {"Without", "WithoutHavingDoneSo", "WithoutBeingAbleToHaveDoneSo"}
_VERB_STEMS = _NEGATIVE_VERBS | {"Able", "Acquire", "Become", "Caus", "Hastily", "Pass", "Recip", "Reflex"}
_TRANSPARENT = {"With", "Without", "Ness", "Pass"}
_POSSESSORS = {"P1sg", "P2sg", "P1pl", "P2pl", "P3pl"}
_CASES_AFTER_OWNER = {"Nom": "", "Dat": "nA", "Acc": "nI", "Loc": "ndA", "Abl": "ndAn", "Gen": "nIn"}
_TENSES = {"Past", "Narr", "Prog1", "Prog2", "Aor", "Fut", "Cop", "Neces"}
_PARTS_OF_SPEECH = {"Noun": "noun", "Adj": "adjective", "Adv": "adverb"}
_MORPHEME_TAGS = {
    "condition": "Cond",
    "plural": "A1pl A2pl A3pl",
    "past": "Past Narr",
    "progressive": "Prog1 Prog2",
    "unable": "Unable",
    "able": "Able",
    "passive": "Pass",
    "imperative": "Imp",
    "optative": "Opt",
    "future": "Fut",
    "aorist": "Aor",
    "reported": "Narr",
    "copula": "Cop",
    "first-person": "A1sg A1pl",
    "second-person": "A2sg A2pl",
    "mine": "P1sg P1pl",
    "yours": "P2sg P2pl",
    "possessed": "P3sg P3pl",
    "accusative": "Acc",
    "dative": "Dat",
    "locative": "Loc",
    "ablative": "Abl",
    "genitive": "Gen",
    "instrumental": "Ins",
    "verbal-noun": "Inf1 Inf2 Inf3",
    "participle": "PastPart FutPart PresPart NarrPart AorPart",
    "converb": "AfterDoingSo ByDoingSo When While AsLongAs SinceDoingSo WithoutHavingDoneSo",
}
"""The tags that a word has if it has any of these morphemes of zeyrek's."""
_SKELETON = str.maketrans("çğıöşüIeutADC", "cgiosiiaidadc")


class Suffix(NamedTuple):
    template: str
    """The letters, with A, I, D and C for those that harmony decides."""
    morphemes: tuple[str, ...]


Chain = tuple[Suffix, ...]
"""The last suffix has no letters; it holds the morphemes that are not written."""
Cut = tuple[int, str, bool]
"""A base, as a form of the stem and the letters after it, and whether the word negates it."""


def compile_tables(stem_rows: Sequence[Sequence[str]], step_rows: Sequence[Sequence[str]]) -> parser.Tables:
    """From rows of stem, lemma, pos, vowel, state and cost, and rows of state, suffix, morphemes, next and cost."""
    steps = defaultdict(list)
    for state, template, morphemes, following, cost in step_rows:
        steps[state].append((Suffix(template, tuple(morphemes.split("+"))), following, _tenths(cost)))
    shares: dict[str, float] = dict.fromkeys(parser.OPEN_STATES, 0.0)
    for *_, state, cost in stem_rows:
        shares[state] = shares.get(state, 0.0) + math.exp(-float(cost))
    verb_states = {state for _, _, pos, _, state, _ in stem_rows if pos == "verb"}

    def chains(state: str, budget: int) -> Iterator[tuple[int, Chain]]:
        for suffix, following, cost in steps[state]:
            if cost <= budget:
                for rest_cost, rest in chains(following, budget - cost) if suffix.template else [(0, ())]:
                    yield cost + rest_cost + _bias(suffix, rest), (suffix, *rest)

    endings: dict[tuple[Chain, bool, str | None], int] = {}
    paths = []
    for number, (state, share) in enumerate(shares.items()):
        alike = defaultdict(list)
        for cost, chain in chains(state, RAREST + round(10 * math.log(share))):
            alike["".join(suffix.template for suffix in chain).translate(_SKELETON)].append((cost, chain))
        for skeleton, rivals in alike.items():
            for cost, chain in sorted(rivals)[:_RIVALS]:
                ending = chain, state in verb_states, _third_person(chain, state.endswith("vowel"))
                paths.append((number, skeleton, endings.setdefault(ending, len(endings)), cost))
    states, skeletons, path_endings, costs = zip(*paths, strict=True)
    return parser.Tables(
        _stems(stem_rows, list(shares)),
        *_endings(list(endings)),
        KeyFilter.of(np.unique(Strings.of(skeletons).keys)),
        KeyTable.of(parser.path_keys(np.array(states, np.uint8), Strings.of(skeletons).keys)),
        np.array(path_endings, np.int32),
        np.array(costs, np.int16),
    )


def _stems(rows: Sequence[Sequence[str]], states: list[str]) -> parser.Stems:
    def key(row: Sequence[str]) -> tuple[str, int]:
        return row[0].translate(str.maketrans("çğıöşü", "cgiosu")), _tenths(row[5])

    surfaces, lemmas, parts, vowels, state, costs = zip(*sorted(rows, key=key), strict=True)
    sounds = [
        HIGH_VOWELS.index(v) + 4 * (stem[-1] in parser.VOICELESS) for stem, v in zip(surfaces, vowels, strict=True)
    ]
    return parser.Stems(
        _compact(surfaces),
        _compact(lemmas),
        Strings.of(lemmas).keys,
        np.array(list(map(PARTS_OF_SPEECH.index, parts)), np.uint8),
        np.array(sounds, np.uint8),
        np.array(list(map(states.index, state)), np.uint8),
        np.array(list(map(_tenths, costs)), np.int16),
        Strings.of(surfaces).translate(parser.PLAIN).keys,
    )


def _endings(endings: list[tuple[Chain, bool, str | None]]) -> tuple[parser.Endings, parser.Cuts]:
    numbers: dict[tuple[int, str], int] = {}
    rows, cuts_of_rows = [], []
    for chain, is_verb, owned in endings:
        (_, template, _), *cuts = _cuts(chain, is_verb)
        *cuts, (_, _, negates) = cuts
        cuts += [] if owned is None else [(SURFACE, owned, False)]
        cuts_of_rows.append(
            [2 * numbers.setdefault((form, letters), len(numbers)) + was for form, letters, was in cuts]
        )
        pos, tags = _features(chain, is_verb)
        rows.append((_settled(template), pos, tags, negates, chain[0].morphemes[-1] in _TRANSPARENT))
    templates, parts, bits, negations, transparent = zip(*rows, strict=True)
    cut_lists = Ragged.from_lengths(
        np.array([cut for row in cuts_of_rows for cut in row], np.int32), lengths_of(cuts_of_rows)
    )
    return (
        parser.Endings(
            _compact(templates),
            np.array(list(map(PARTS_OF_SPEECH.index, parts)), np.uint8),
            np.array(bits, np.int64),
            np.array(negations, np.uint8),
            np.array(transparent, np.uint8),
            Ragged(cut_lists.values, cut_lists.offsets.astype(np.int32)),
        ),
        parser.Cuts(np.array([form for form, _ in numbers], np.uint8), _compact([_settled(t) for _, t in numbers])),
    )


def _cuts(chain: Chain, is_verb: bool) -> list[Cut]:
    """The word cut after each suffix, longest first. A cut that leaves a verb stem is given as an infinitive."""
    whole, end, negated = "".join(suffix.template for suffix in chain), 0, False
    cuts = [(LEMMA, "", False)]
    for template, morphemes in chain[:-1]:
        morpheme, start, end = morphemes[-1], end, end + len(template)
        negated ^= morpheme in _NEGATIVES
        if morpheme in _NEGATIVE_VERBS:
            # Every verb stem so far has a negative infinitive, which the inability form matches too.
            verbs = [(VERB_ROOT, "", False)] if is_verb else []
            verbs += [(form, letters[:-3], was) for form, letters, was in cuts if letters.endswith(("mAk", "mek"))]
            cuts += [(form, letters + "mAmAk", not was) for form, letters, was in verbs]
            if morpheme == "Unable":
                cuts.append((SURFACE, whole[:start] + template.rstrip("A") + "AmAk", negated))
        elif morpheme in _VERB_STEMS:
            cuts.append((SURFACE, whole[:end] + "mAk", negated))
        else:
            cuts.append((SURFACE, whole[: end - 1] + "k" if template[-1] == "ğ" else whole[:end], negated))
    cuts.append((SURFACE, whole, negated))
    return [(form, letters, was != negated) for form, letters, was in dict.fromkeys(reversed(cuts))]


def _third_person(chain: Chain, after_vowel: bool) -> str | None:
    """The template of `hoşuna` for `hoşuma` and `hoşumuza`: dictionaries give idioms in the third person."""
    if len(chain) in (2, 3) and chain[0].morphemes[-1] in _POSSESSORS:
        case = _CASES_AFTER_OWNER.get(chain[1].morphemes[-1])
        return None if case is None else ("sI" if after_vowel else "I") + case
    return None


def _features(chain: Chain, is_verb: bool) -> tuple[str, int]:
    """The part of speech that an ending makes of a stem, if it changes it, and the word's tags."""
    morphemes = [morpheme for suffix in chain for morpheme in suffix.morphemes]
    present = set(morphemes)
    last_group = max((i for i, morpheme in enumerate(morphemes) if morpheme in _PARTS_OF_SPEECH), default=-1)
    if last_group >= 0 and morphemes[last_group - 1] != "Zero":
        pos = _PARTS_OF_SPEECH[morphemes[last_group]]
    else:
        pos = "verb" if is_verb or present & _VERB_STEMS else ""
    tensed = not _TENSES.isdisjoint(morphemes[last_group + 1 :])
    finite = tensed and present.isdisjoint({"Cond", "Desr", "While"})
    negative = any(suffix.template and suffix.morphemes[-1] in _NEGATIVE_VERBS for suffix in chain)
    tags = {tag: not present.isdisjoint(names.split()) for tag, names in _MORPHEME_TAGS.items()} | {
        "finite": finite,
        "negative": negative,
        "denial": negative and finite and "Neces" not in present,
        "wish": "Desr" in present and "Past" not in present,
        "unreal": "Past" in present and bool(present & {"Desr", "Neces"} or present >= {"Able", "Aor"}),
        # `olmalı` is also `olma` with `-lı`, which zeyrek's words make the likelier parse.
        "necessity": "Neces" in present or present >= {"Inf2", "With"},
        "third-person": finite and present.isdisjoint({"A1sg", "A1pl", "A2sg", "A2pl"}),
    }
    return pos, tag_bits(tag for tag, holds in tags.items() if holds)


def _bias(suffix: Suffix, rest: Chain) -> int:
    if suffix.morphemes[-1] != "Inf2":
        return 0
    morphemes = {"Inf2", *(morpheme for later in rest for morpheme in later.morphemes)}
    return sum(bias for needed, bias in _BIASES.items() if morphemes.issuperset(needed) and "P3sg" not in morphemes)


@cache
def _settled(template: str) -> str:
    """A template in which each letter depends on the stem's sound alone, and no longer on the letters before it."""
    variants = harmonise(template, "u", voiceless=False), harmonise(template, "i", voiceless=True)
    stands_for = {("a", "e"): "A", ("u", "i"): "I", ("ı", "i"): "Y", ("d", "t"): "D", ("c", "ç"): "C"}
    return "".join(stands_for.get(letters, letters[0]) for letters in zip(*variants, strict=True))


def _compact(strings: Sequence[str]) -> Strings:
    wide = Strings.of(strings)
    return Strings(wide.values.astype(np.uint16), wide.offsets.astype(np.int32))


def _tenths(cost: str) -> int:
    return round(10 * float(cost))
