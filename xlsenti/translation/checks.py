"""Recognise replies that are not translations, although the engine reported no error.

One check serves new replies and those in the cache, whichever engine made them. `python -m benchmarks.replies`
measures the thresholds: how many true translations pass, and how many damaged ones fail.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Mapping
from importlib import resources

import regex

_DATA = tomllib.loads((resources.files("xlsenti.translation") / "checks.toml").read_text(encoding="utf-8"))

SHORTEST, LONGEST = 0.36, 3.5
"""Bounds on a reply's length, relative to the expected length."""
SHORTEST_WITH_FEWER_SENTENCES, SHORTEST_WITH_FEWER_CLAUSES = 0.62, 0.83
"""The lower bound for a reply that has fewer sentences than its text, and for one that has fewer clauses as well."""
UNMEASURED_MARGIN = 0.82
"""Scales those two where the usual length of either language is not known."""
FEWEST_CUT_REPLIES = 3
"""With this many cut replies, and over half of those to texts of several sentences, no reply may have fewer."""
SMOOTHING = 8
"""Letters added to both lengths before they are compared, as the lengths of short texts vary most."""
SHORTEST_LOOP = 45
"""Characters that a repeated token or phrase must fill to count as a loop."""
LONG_TEXT, VERY_LONG_TEXT = 15, 20
"""Letters above which different texts seldom have the same translation, and hardly ever."""
MOST_PARAPHRASE_WORDS = 15
"""How many words the long texts with one translation may have between them, beyond those of the first."""
MOST_PARAPHRASES, MOST_SYNONYMS = 4, 25
"""How many very long texts, and how many of any length, may have one translation when hardly any text has another."""

_MESSAGES = [(re.compile(each["pattern"]), re.compile(each["excuse"]), each["fault"]) for each in _DATA["messages"]]
_ENGLISH = frozenset(_DATA["english"]["words"].split())
_SCRIPTS = [(regex.compile(rf"\p{{{script}}}"), letters - 1) for script, letters in _DATA["scripts"].items()]
_BEYOND_CYRILLIC = re.compile("[\u0590-\u1dff\u2e80-\ud7ff]")
_NOT_LETTERS = regex.compile(r"\W+")
_WORD = regex.compile(r"\p{Han}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hiragana}\p{Katakana}]{1,4}|\w+(?:'\w+)?")
_STRETCHED = re.compile(r"([^\W\d])\1+")
_LOOP = re.compile(r"(.{1,48}?)\1{3,}", re.DOTALL)
_STOPS = ".!?…؟।።。！？"
# A text's sentence ends are counted strictly and a reply's loosely, so that doubt favours the reply.
_SURE_SENTENCE_END = regex.compile(r"""(?<=\w\w\W{0,3}?)(?:(?<![.…])[.!?؟।።][!?]*["'”’)]*\s|[。！？\n])(?=\W{0,9}\w)""")
_SENTENCE_END = re.compile(rf"[{_STOPS}\n]+(?=\W{{0,9}}\w)")
_CLAUSE_END = re.compile(rf"[{_STOPS}\n,;:，、،]+(?=\W{{0,9}}\w)| - ")
_NO_FULL_STOPS = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Armenian}۔]")


class ReplyCheck:
    """Checks the replies of one run. It remembers them, to notice an engine that repeats itself or cuts texts."""

    def __init__(self, source: str, target: str) -> None:
        lengths = _DATA["lengths"]
        self._scales = lengths.get(source, 1.0), lengths.get(target, 1.0)
        self._margin = 1.0 if source in lengths and target in lengths else UNMEASURED_MARGIN
        self._may_be_english = target in _DATA["english"]["relatives"]
        self._texts_by_reply: dict[str, dict[str, None]] = defaultdict(dict)
        self._texts: set[str] = set()
        self._stock_replies: set[str] = set()
        self._was_cut: dict[str, bool] = {}  # for each text of several sentences
        self._cut_count = 0
        self._shortened: dict[str, str] = {}

    def __call__(self, replies: Mapping[str, str]) -> dict[str, str]:
        """Say what is wrong with each faulty reply, by its text. This may include texts that passed earlier."""
        faults = {text: fault for text, reply in replies.items() if (fault := self.fault(text, reply))}
        faults = self._repeated_replies(replies) | self._cut_replies(replies, faults) | faults
        return {text: f"{fault}; if it is right, turn the check off with `check=`" for text, fault in faults.items()}

    def _repeated_replies(self, replies: Mapping[str, str]) -> dict[str, str]:
        """Fail every text, of this call or an earlier one, whose reply the engine gives to many different texts."""
        self._texts.update(replies)
        for text, reply in replies.items():
            self._texts_by_reply[reply][text] = None
        faults: dict[str, str] = {}
        for reply in dict.fromkeys(replies.values()):
            if reply in self._stock_replies or self._is_stock_reply(self._texts_by_reply[reply]):
                self._stock_replies.add(reply)
                fault = f"the reply was the same for many different texts ({_quoted(reply)})"
                faults |= dict.fromkeys(self._texts_by_reply.pop(reply), fault)
        return faults

    def _cut_replies(self, replies: Mapping[str, str], faults: Mapping[str, str]) -> dict[str, str]:
        """If the engine drops sentences from most texts, fail every reply that has fewer, however long it is."""
        for text, reply in replies.items():
            if _SURE_SENTENCE_END.search(text):
                has_fewer = _has_fewer_sentences(text, reply)
                self._cut_count += (has_fewer and text in faults) - self._was_cut.get(text, False)
                self._was_cut[text] = has_fewer and text in faults
                if has_fewer and text not in faults:
                    self._shortened[text] = reply
                else:
                    self._shortened.pop(text, None)
        if self._cut_count < FEWEST_CUT_REPLIES or 2 * self._cut_count <= len(self._was_cut):
            return {}
        cut, self._shortened = self._shortened, {}
        return {text: f"the reply was missing a sentence ({_quoted(reply)})" for text, reply in cut.items()}

    def fault(self, text: str, reply: str) -> str | None:
        """Say why `reply` cannot be a translation of `text`, or return None if it can."""
        if not reply.strip():
            return "the reply was empty"
        kind = self._message_fault(_lower(text), _lower(reply)) or _loop_fault(text, reply)
        kind = kind or self._length_fault(text, reply)
        return kind and f"the reply was {kind} ({_quoted(reply)})"

    def _message_fault(self, text: str, reply: str) -> str | None:
        """Find a message from the service or the model in place of a translation."""
        for message, excuse, fault in _MESSAGES:
            if message.search(reply[:400]) and not (excuse.search(text) or message.search(text)):
                return str(fault)
        if self._may_be_english or not reply.isascii() or len(_ENGLISH.intersection(reply.split())) < 2:
            return None
        # English that the text has too was merely left untranslated.
        words = set(_WORD.findall(reply))
        added = words.difference(_WORD.findall(text))
        is_message = len(added & _ENGLISH) >= max(2, len(added) / 4) and len(added) > len(words) / 2
        return "a message in English" if is_message else None

    def _length_fault(self, text: str, reply: str) -> str | None:
        expected, actual = (_length(one) / scale for one, scale in zip((text, reply), self._scales, strict=True))
        ratio = (actual + SMOOTHING) / (expected + SMOOTHING)
        if not SHORTEST <= ratio <= LONGEST:
            return f"far too {'short' if ratio < 1 else 'long'} for its text"
        # Translators join sentences, so a missing full stop counts only in a reply that is also short.
        ratio /= self._margin
        if ratio >= SHORTEST_WITH_FEWER_CLAUSES or not _has_fewer_sentences(text, reply):
            return None
        has_fewer_clauses = len(_CLAUSE_END.findall(reply)) < len(_CLAUSE_END.findall(text))
        is_cut = ratio < SHORTEST_WITH_FEWER_SENTENCES or (has_fewer_clauses and reply.rstrip()[-1] in _STOPS)
        return "missing a sentence" if is_cut else None

    def _is_stock_reply(self, texts: Collection[str]) -> bool:
        """Whether these texts are too many, or too different, to have one translation."""
        if len(texts) < 2:
            return False
        # Case, punctuation and stretched letters make no different text.
        distinct = {tuple(_WORD.findall(_STRETCHED.sub(r"\1", _lower(text)))) for text in texts}
        lengths = {words: _length("".join(words)) for words in distinct}
        long = [set(words) for words in distinct if lengths[words] > LONG_TEXT]
        if long and len(set().union(*long)) - max(map(len, long)) > MOST_PARAPHRASE_WORDS:
            return True
        very_long = sum(length > VERY_LONG_TEXT for length in lengths.values())
        return len(texts) > 0.9 * len(self._texts) and (very_long > MOST_PARAPHRASES or len(distinct) > MOST_SYNONYMS)


def _has_fewer_sentences(text: str, reply: str) -> bool:
    has_fewer_stops = len(_SENTENCE_END.findall(reply)) < len(_SURE_SENTENCE_END.findall(text))
    return has_fewer_stops and not _NO_FULL_STOPS.search(reply)


def _loop_fault(text: str, reply: str) -> str | None:
    """Find a token or phrase that the reply repeats far longer than the text repeats any."""
    if (loop := _longest_loop(reply)) >= SHORTEST_LOOP and loop > 4 * _longest_loop(text):
        return "a loop of repeated words"
    return None


def _longest_loop(text: str) -> int:
    text = text.lower() + " "
    # The pattern is slow, and a loop must repeat one of these samples.
    if not any(text.find(text[at : at + 6], at + 1, at + 60) >= 0 for at in range(0, len(text) - 6, 12)):
        return 0
    return max((len(loop[0]) for loop in _LOOP.finditer(text)), default=0)


def _length(text: str) -> float:
    """Count the letters and digits, weighting the scripts in which a character is a syllable or a word."""
    letters = _NOT_LETTERS.sub("", text)
    scripts = _SCRIPTS if _BEYOND_CYRILLIC.search(letters) else ()
    return len(letters) + sum(float(extra * len(script.findall(letters))) for script, extra in scripts)


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'")


def _quoted(reply: str) -> str:
    return repr(reply if len(reply) <= 50 else reply[:50] + "…")
