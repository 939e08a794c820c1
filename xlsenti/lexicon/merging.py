"""Join lexicons of one language."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from xlsenti.errors import InputError
from xlsenti.lexicon.lexicon import BuildLog, Entry, Lexicon, merge_entries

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
