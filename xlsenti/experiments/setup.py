"""What every experiment is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from xlsenti.corpus.records import titled
from xlsenti.experiments.data import Data
from xlsenti.experiments.reviews import Reviews
from xlsenti.translation import Estimate, Translator

_OTHER = {"en": "tr", "tr": "en"}


@dataclass(frozen=True)
class Setup:
    data: Data
    seeds: range = range(3)
    engine: str = "dictionary"
    translator: Callable[[str, str], Translator] = Translator
    """Makes that engine's translator from one language to another."""

    @property
    def substitution(self) -> str:
        """For the notes of figures that rest on translation."""
        how = ", which goes word by word," if self.engine == "dictionary" else ""
        return f"Substitution: the engine `{self.engine}`{how} stands in for the thesis's online engines."

    def translated(self, reviews: Reviews) -> Reviews:
        """The rows in the other language, with their labels."""
        other = _OTHER[reviews.language]
        both = self.translator(reviews.language, other).translate([*reviews.titles, *reviews.bodies])
        titles, bodies = both[: len(reviews)], both[len(reviews) :]
        texts = list(map(titled, titles, bodies))
        return replace(reviews, name=f"{other}_{reviews.domain}", texts=texts, titles=titles, bodies=bodies)

    def estimate(self, reviews: Reviews, *, and_back: bool = False) -> Estimate:
        """What `translated` would send. On the way back, a text that is not cached yet stands for its translation."""
        texts, codes = [*reviews.titles, *reviews.bodies], (reviews.language, _OTHER[reviews.language])
        there = self.translator(*codes)
        if not and_back:
            return there.estimate(texts)
        known = there.known(texts)
        return there.estimate(texts) + self.translator(*codes[::-1]).estimate(known.get(text, text) for text in texts)
