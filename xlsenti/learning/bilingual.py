"""Co-training from rows in two languages: their translation, and the choice of method."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from xlsenti.errors import InputError, check_choice
from xlsenti.learning.cotraining import cotrain
from xlsenti.learning.examples import enough_rows
from xlsenti.learning.files import Rows
from xlsenti.learning.knowledge import Knowledge, language_of
from xlsenti.learning.rounds import Parallel, Round
from xlsenti.learning.training import refuse_encoder
from xlsenti.learning.wan import Wan, cotrain_wan
from xlsenti.models import POLAR
from xlsenti.neural import EncoderLike, as_encoder
from xlsenti.translation import Estimate, Translator

CoMethod = Literal["auto", "wan"]


@dataclass(frozen=True)
class Bilingual:
    """The source language has the labels."""

    source: Knowledge
    target: Knowledge
    translator: Callable[[str, str], Translator] = Translator
    """Makes the translator from one language to another."""
    method: CoMethod = "auto"
    wan: Wan | None = None
    positive_share: float | None = None
    seed: int = 0
    encoder: EncoderLike = None
    _translators: dict[bool, Translator] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_choice("the method", self.method, CoMethod)
        refuse_encoder(self.encoder, self.method)
        if self.method == "auto" and self.wan:
            raise InputError("auto stops by itself; -k, -p and -n are for --method wan")
        if self.method == "wan" and self.positive_share is not None:
            raise InputError("wan takes the class shares from -p and -n; leave out --positive-share")
        if language_of(self.source).code == language_of(self.target).code:
            raise InputError("co-training needs two languages; change --source-lang, or use propagate --source")

    def rounds(self, labelled: Rows, unlabelled: Rows) -> Iterator[Round]:
        """Translates at once, having checked that there is enough to learn from; learns as the rounds are taken."""
        labelled = labelled.having(POLAR)
        labelled.examples.learnable()
        enough_rows(unlabelled.texts)
        encoder = as_encoder(self.encoder)
        rows = self.parallel(labelled, in_source=True), labelled.labels, self.parallel(unlabelled, in_source=False)
        if self.method == "wan":
            return cotrain_wan(*rows, language_of(self.source), self.target, self.wan)
        sides = self.source, self.target
        return cotrain(*rows, *sides, encoder=encoder, positive_share=self.positive_share, seed=self.seed)

    def parallel(self, rows: Rows, in_source: bool) -> Parallel:
        """The rows beside their translations. `in_source` says which language they were written in."""
        translations = rows.translated(self._translator(in_source) if rows.untranslated else None)
        return Parallel(rows.texts, translations) if in_source else Parallel(translations, rows.texts)

    def estimate(self, rows: Rows, in_source: bool) -> Estimate:
        """What `parallel` would send to the engine."""
        return self._translator(in_source).estimate(rows.untranslated) if rows.untranslated else Estimate()

    def _translator(self, from_source: bool) -> Translator:
        if from_source not in self._translators:
            codes = [language_of(side).code for side in (self.source, self.target)]
            self._translators[from_source] = self.translator(*(codes if from_source else codes[::-1]))
        return self._translators[from_source]
