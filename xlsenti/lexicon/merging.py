"""Join lexicons of one language."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from xlsenti.errors import InputError
from xlsenti.lexicon.lexicon import BuildLog, Entry, Lexicon, merge_entries
from xlsenti.lexicon.published import ScoreRange
from xlsenti.lexicon.storage import read_lexicon, stated_language
from xlsenti.text import get_language

RULES: dict[str, Callable[[Sequence[Entry]], Entry]] = {
    "mean": merge_entries,
    "first": lambda entries: entries[0],
    "last": lambda entries: entries[-1],
}


def merge_lexicons(lexicons: Mapping[str, Lexicon], rule: str = "mean") -> Lexicon:
    """Join lexicons of one language, keeping every term.

    Parameters
    ----------
    lexicons : mapping of str to Lexicon
        The lexicons, by the name to record as the source of their entries.
    rule : {"mean", "first", "last"}
        A term that several lexicons have gets their mean score, or the first's or the last's entry.
    """
    if rule not in RULES:
        raise InputError(f"there is no rule {rule!r}; choose from {', '.join(RULES)}")
    if not lexicons:
        raise InputError("there is nothing to merge; give a lexicon")
    language = next(iter(lexicons.values())).language
    alike, stages = defaultdict(list), BuildLog()
    for name, lexicon in lexicons.items():
        if lexicon.language.code != language.code:
            problem = f"the lexicon is for '{lexicon.language.code}', but the first is for '{language.code}'"
            raise InputError(f"{problem}; merge lexicons of one language", name)
        for term, entry in lexicon.items():
            alike[term].append(entry._replace(source=entry.source or name))
        stages.record(name, lexicon)
    sources, licences = ([one.notes.get(note) for one in lexicons.values()] for note in ("sources", "licence"))
    return Lexicon(map(RULES[rule], alike.values()), language, stages.notes(f"merge={rule}", sources, licences))


def merge_files(
    paths: Sequence[str],
    rule: str = "mean",
    lang: str | None = None,
    language_file: str | None = None,
    lexicon_scale: ScoreRange | None = None,
) -> Lexicon:
    """Read lexicons and join them, as `merge_lexicons` does.

    Parameters
    ----------
    paths : sequence of str
        The lexicons' files.
    rule : {"mean", "first", "last"}
        The score of a term that several files have.
    lang : str, optional
        Their language. By default it is the one that some file states, or Turkish.
    language_file : str, optional
        A language file, whose casing decides which terms are alike.
    lexicon_scale : pair of float, optional
        The ends of the scale of the files that xlsenti did not write.
    """
    language = get_language(lang, language_file, default=next(filter(None, map(stated_language, paths)), "tr"))
    assumed = language.is_assumed(lang)
    read = partial(read_lexicon, language=language, lexicon_scale=lexicon_scale, assumed=assumed, is_addition=True)
    return merge_lexicons({name: read(path) for name, path in short_names(paths).items()}, rule)


def short_names(paths: Sequence[str]) -> dict[str, str]:
    """The paths by the names to record in a lexicon: without their folders, unless two would be alike."""
    names = {Path(path).name: path for path in paths}
    return names if len(names) == len(set(paths)) else {path: path for path in paths}
