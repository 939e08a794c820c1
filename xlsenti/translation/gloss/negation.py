"""Leave one negator before each word that is really negated, in a language whose negators come first."""

from itertools import takewhile

from xlsenti.text.phrasing import Phrasing
from xlsenti.translation.gloss.terms import Term

_REACH = 10
"""Terms after a negator."""


def settle_negations(terms: list[Term], phrasing: Phrasing) -> None:
    """Rewrite `terms`. The last negator goes first, so that an earlier one finds what follows it settled."""
    for at in [at for at, term in enumerate(terms) if term.role == "negator"][::-1]:
        clause = list(takewhile(lambda term: term.role != "boundary", terms[at : at + _REACH]))
        if clause[:1] and clause[0].role == "negator":
            start = at
            while start and terms[start - 1].role == "auxiliary":
                start -= 1
            terms[start : at + len(clause)] = _settled(terms[start:at], clause, phrasing)


def _settled(before: list[Term], clause: list[Term], phrasing: Phrasing) -> list[Term]:
    """What becomes of the auxiliaries `before` a negator, and of the `clause` that it begins."""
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
    """Where a negator would stand in a clause that has a subject pronoun or an auxiliary of its own."""
    is_due = False
    for at, term in enumerate(clause):
        if term.role == "auxiliary":
            tags = phrasing.auxiliaries[term.source]
            is_due = is_due or bool(tags and "infinitive" not in tags)
        elif is_due and term.role in ("content", "negator"):
            return at
    return None
