"""Translation by a model on this machine."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from xlsenti.errors import InputError
from xlsenti.neural.encoder import require_extra
from xlsenti.text.language import language_code
from xlsenti.translation.engines import Profile

if TYPE_CHECKING:
    from xlsenti.neural.inference import SentenceTranslator

_OPUS_NAMES = {"en-tr": "tc-big-en-tr"}  # pairs that were not published under their plain name


class NeuralEngine:
    """Translates with an OPUS-MT or T5 `model`: a hub name, which may end in `@revision`, or a folder."""

    def __init__(self, source: str, target: str, *, model: str | None = None) -> None:
        require_extra()
        from xlsenti.neural.architectures import architecture
        from xlsenti.neural.conversion import FORMAT
        from xlsenti.neural.sources import locate

        pair = f"{language_code(source)}-{language_code(target)}"
        try:
            self._files = locate(f"Helsinki-NLP/opus-mt-{_OPUS_NAMES.get(pair, pair)}" if model is None else model)
        except InputError as error:
            if model is None:
                raise InputError(f"found no OPUS-MT model for {pair}; name a model with `model=`") from error
            raise
        self._prompt = architecture(self._files, "translator").prompt(self._files, source, target)
        self._translator: SentenceTranslator | None = None
        self.profile = Profile(
            "neural",
            model=f"{self._files.identity.revision} v{FORMAT}",
            batch_texts=1024,
            batch_characters=100_000,
            text_characters=600,
            by_sentence=True,
        )

    def prepare(self) -> "SentenceTranslator":
        """Download, convert and load the model. A dry run, or one that the cache answers, never does."""
        from xlsenti.neural.conversion import converted, load_or_repair
        from xlsenti.neural.inference import SentenceTranslator

        if self._translator is None:
            load, folder = partial(SentenceTranslator, prompt=self._prompt), converted(self._files, "translator")
            self._translator = load_or_repair(load, folder, self._files.identity, "translator")
        return self._translator

    def translate(self, texts: Sequence[str]) -> list[str]:
        return self.prepare().translate(texts)
