"""Engines that run in this process, for the tests of lexicons."""

from xlsenti.lexicon import Entry, Lexicon
from xlsenti.lexicon.machine import Machine
from xlsenti.text import get_language
from xlsenti.translation import EngineError, Profile, Settings, Translator


class Scripted:
    """Answers from a table, or by a function, and records what it was sent. It fails after `quota` texts."""

    profile = Profile("scripted", batch_texts=1)

    def __init__(self, replies, quota=None):
        self._reply = replies if callable(replies) else lambda text: replies.get(text, text)
        self._quota = quota
        self.sent = []

    def translate(self, texts):
        if self._quota is not None and len(self.sent) >= self._quota:
            raise EngineError("the quota is spent")
        self.sent += texts
        return [self._reply(text) for text in texts]


def machine(*engines, to="tr", budget=None, cache=False, **settings):
    scripted = (engine if isinstance(engine, Scripted) else Scripted(engine) for engine in engines)
    translators = {
        f"engine{number}": Translator("en", to, engine, settings=Settings(cache=cache), budget=budget)
        for number, engine in enumerate(scripted, 1)
    }
    return Machine(translators, **settings)


def lexicon(scores, code="en"):
    return Lexicon((Entry(term, score) for term, score in scores.items()), get_language(code))


def scores(made):
    return {term: round(entry.score, 6) for term, entry in made.items()}
