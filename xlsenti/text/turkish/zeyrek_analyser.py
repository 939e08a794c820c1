"""zeyrek's Turkish stems and suffix graph, searched so that a word's parses never depend on earlier calls.

zeyrek 0.1.3 changes sets of sound attributes that it shares between stems, search paths and an ``lru_cache``, and it
iterates over sets of enums, whose order follows the hash seed. This is the only module that touches it.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from zeyrek import attributes, morphotactics
from zeyrek.attributes import PhoneticAttribute as Sound
from zeyrek.lexicon import RootLexicon

_sounds_of = attributes.calculate_phonetic_attributes.__wrapped__
_NAMES = {"ProperNoun", "Abbreviation"}
_PARTS_OF_SPEECH = {"Noun": "noun", "Adjective": "adjective", "Verb": "verb", "Adverb": "adverb"}


class Stem(NamedTuple):
    """One spelling of a dictionary word before suffixes: ``kitap`` or ``kitab``."""

    surface: str
    lemma: str
    pos: str
    vowel: str
    """The vowel that the first suffix harmonises with: ı, i, u or ü."""
    state: str


class Suffix(NamedTuple):
    """A step from one state to the next. The step that ends a word has no letters and no next state."""

    template: str
    """The letters, with A, I, D and C for those that harmony decides."""
    morphemes: tuple[str, ...]
    state: str


class Parse(NamedTuple):
    stem: Stem
    suffixes: tuple[Suffix, ...]


def parses(word: str) -> list[Parse]:
    """Every parse of a lower-case word in standard spelling, in a fixed order."""
    found: set[Parse] = set()
    for start in _graph().stem_transitions.prefix_matches(word):
        path = morphotactics.SearchPath.initial(start, word[len(start.surface) :])
        found.update(Parse(_stem(start), suffixes) for suffixes in _search(path, ()))
    return sorted(found)


def is_word(word: str) -> bool:
    """Whether a lower-case word parses as more than a name or an abbreviation, which most English words pass for."""
    return any(parse.stem.pos != "name" for parse in parses("".join(filter(str.isalpha, word))))


def stems() -> list[Stem]:
    """Every stem of zeyrek's dictionaries, in a fixed order."""
    table = _graph().stem_transitions
    starts = [*table.single_stems.values(), *(start for group in table.multi_stems.values() for start in group)]
    return sorted({_stem(start) for start in starts})


@cache
def _graph() -> Any:
    morphotactics.calculate_phonetic_attributes = _sounds_of
    lexicon = RootLexicon.default_text_dictionaries()
    for item in lexicon.items:
        # Voicing comes first: ret -> red -> redd.
        item.attributes = sorted(item.attributes, key=lambda a: (a.name != "Voicing", a.name))
    return morphotactics.TurkishMorphotactics(lexicon)


def _search(path: Any, silent: tuple[str, ...]) -> Iterator[tuple[Suffix, ...]]:
    """The ways to finish `path`. `silent` holds the morphemes without letters since the last suffix."""
    if not path.tail and path.is_terminal and Sound.CannotTerminate not in path.phonetic_attributes:
        yield (Suffix("", silent, ""),)
        return
    for step in path.current_state.outgoing:
        if step.has_surface_form and not path.tail:
            continue
        surface = morphotactics.generate_surface(step, path.phonetic_attributes)
        if not (path.tail.startswith(surface) and step.can_pass(path)):
            continue
        morphemes = (*silent, step.to_.morpheme.id_)
        taken = morphotactics.SurfaceTransition(surface, step)
        if not surface:
            yield from _search(path.copy(taken, path.phonetic_attributes), morphemes)
            continue
        sounds = _sounds_of(surface, tuple(path.phonetic_attributes))
        sounds -= {Sound.CannotTerminate, Sound.ExpectsVowel}
        if step.last_template_token.type_ == "LAST_VOICED":
            sounds.add(Sound.ExpectsConsonant)
        elif step.last_template_token.type_ == "LAST_NOT_VOICED":
            sounds |= {Sound.ExpectsVowel, Sound.CannotTerminate}
        suffix = Suffix(_template(step, surface), morphemes, _state(step.to_.id_, sounds))
        for rest in _search(path.copy(taken, sounds), ()):
            yield (suffix, *rest)


def _template(step: Any, surface: str) -> str:
    # Only a template's first letter can be left out.
    tokens = step.token_list[-len(surface) :]
    return "".join(
        token.type_[0]
        if token.type_ in ("A_VOWEL", "I_VOWEL")
        else token.letter.upper()
        if token.type_ == "DEVOICE_FIRST"
        else letter
        for token, letter in zip(tokens, surface, strict=True)
    )


def _stem(start: Any) -> Stem:
    item = start.dict_item
    pos = "name" if item.secondary_pos.name in _NAMES else _PARTS_OF_SPEECH.get(item.primary_pos.name, "other")
    vowel = "ıiuü"[(Sound.LastVowelFrontal in start.attrs) + 2 * (Sound.LastVowelRounded in start.attrs)]
    lemma = item.root + item.lemma[-3:] if pos == "verb" and item.lemma.endswith(("mak", "mek")) else item.root
    return Stem(start.surface, lemma, pos, vowel, _state(start.to_.id_, start.attrs))


def _state(name: str, sounds: set[Any]) -> str:
    """The graph's state, with what its last letters allow to follow."""
    if Sound.LastLetterDropped in sounds:
        ending = "cut"
    elif Sound.CannotTerminate in sounds:
        ending = "bound"
    else:
        ending = "vowel" if Sound.LastLetterVowel in sounds else "consonant"
    return f"{name.rpartition('_')[0] or name}/{ending}"
