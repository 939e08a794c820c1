"""Wiktionary's glosses, as Vuizur's Wiktionary-Dictionaries publishes them.

A line has a headword and its inflected forms, separated by `|`, then a tab, then English senses in HTML.
"""

import html
import re
from collections.abc import Iterable, Iterator

from xlsenti.translation.dictionary.pairs import NARROW_SENSE_WEIGHT, Pair, part_of_speech, split_senses

_SECTION = re.compile(r"<i>([\w ]{1,30})</i><br><ol>(.*?)(?:</ol>|$)")
_SENSE = re.compile(r"<li>(.*?)(?:</li>|$)")
_NOT_WORDS = frozenset({"name", "character", "symbol", "punct", "prefix", "suffix", "infix", "affix", "root"})
_LABEL = re.compile(r"\(([^()]{1,100})\)")
_OUTDATED = re.compile(r"obsolete|archaic|dated|rare|historical|poetic|dialect|uncommon")
_USUAL = re.compile(r"transitive|countable|colloq|informal|slang|figurativ|vulgar|derog|offensive|idiom|stative")
_FORM_OF = re.compile(
    r"\b(?:form|spelling|plural|singular|participle|tense|degree|diminutive|synonym|abbreviation|contraction|clipping"
    r"|inflection|verbal noun|active|passive|past|present|imperative|indicative|definite|feminine|neuter) of ([^(:;,]+)"
)
_ARTICLE = re.compile(r"^(?:an?|the|to be|to) (?=\S)", re.IGNORECASE)
_GLOSS = re.compile(r"[A-Za-z'-]+(?: [A-Za-z'-]+){0,2}")
"""Anything longer is a definition, not a translation."""


def is_entry(line: str) -> bool:
    """Whether a line is in this format."""
    return bool(_SECTION.match(line.partition("\t")[2]))


def read(lines: Iterable[str], lemmas: dict[str, str]) -> Iterator[Pair]:
    """Yield each headword with each of its short English glosses, and add its forms to `lemmas`."""
    for line in lines:
        spellings, _, body = line.rstrip("\r\n").partition("\t")
        headword, *forms = spellings.split("|")
        sections = [section for section in _SECTION.findall(body) if section[0] not in _NOT_WORDS]
        if not sections or "-" in (headword[:1], headword[-1:]):
            continue
        senses = [(kind, html.unescape(sense)) for kind, items in sections for sense in _SENSE.findall(items)]
        for number, (kind, sense) in enumerate(senses, 1):
            if lemma := _FORM_OF.search(sense):
                lemmas.setdefault(headword, lemma[1].strip(" ."))
            else:
                weight = _label_weight(sense) / number
                yield from (Pair(headword, gloss, part_of_speech(kind), weight=weight) for gloss in _glosses(sense))
        for form in forms:
            # A form of several headwords is ambiguous, or is a label or pronoun from the table of inflections.
            lemmas[form] = headword if lemmas.get(form, headword) == headword else ""


def _label_weight(sense: str) -> float:
    """A label before a sense, such as `(botany)` or `(obsolete)`, makes it less likely."""
    if not (label := _LABEL.match(sense)):
        return 1
    return (
        NARROW_SENSE_WEIGHT**2 if _OUTDATED.search(label[1]) else 1 if _USUAL.search(label[1]) else NARROW_SENSE_WEIGHT
    )


def _glosses(sense: str) -> Iterator[str]:
    """The short terms that a sense begins with. What follows a long one is the rest of a definition."""
    for group in sense.replace(":", ";").split("; ") if "(" not in sense else [sense]:
        for term, _ in split_senses(group):
            if not _GLOSS.fullmatch(gloss := _ARTICLE.sub("", term.strip(".!? "))):
                break
            if not gloss.startswith(("especially", "usually", "etc", "or ", "and ", "such as")):
                yield gloss
