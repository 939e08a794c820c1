"""Run converted models: the sentence encoder behind its cache of vectors, and the translation model."""

import json
import logging
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
import numpy as np
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer
from tqdm import tqdm

from xlsenti.cores import available_cores
from xlsenti.neural import BEAM
from xlsenti.neural.architectures import EncoderConfig
from xlsenti.neural.conversion import load_or_repair
from xlsenti.neural.encoder import Identity, Vectors
from xlsenti.neural.vector_cache import STORED_TYPE, VectorCache
from xlsenti.values import listed

log = logging.getLogger(__name__)

_TEXTS_PER_SAVE = 2048
_BATCH_TOKENS = 512
_WINDOW = 40  # such encoders learn from single sentences, and judge reviews better in short windows
_TRANSLATION_WINDOW = 200
_TRANSLATION_BATCH_TOKENS = 1024
Tokens = TypeVar("Tokens", bound=Sized)
Result = TypeVar("Result")
_STOPS = tuple(".!?…。！？।؟")


@dataclass(frozen=True)
class SentenceEncoder:
    """An `Encoder` for the converted model in `folder`. It holds no open file, so it can be copied and pickled."""

    identity: Identity
    folder: Path
    cache: bool = True

    def encode(self, texts: Iterable[str | None]) -> Vectors:
        """Return a unit vector for each text. An empty text, None and NaN get zeros."""
        given = ["" if text is None else " ".join(_well_formed(str(text)).split()) for text in listed(texts)]
        distinct = dict.fromkeys(given)
        dimensions = load_or_repair(EncoderConfig.load, self.folder, self.identity, "encoder").dimensions
        cache = VectorCache(self.folder / "vectors.sqlite" if self.cache else None, dimensions)
        known = cache.get(distinct)
        for made in self._embed([text for text in distinct if text not in known]):
            cache.put(made)
            known.update(made)
        vectors = np.frombuffer(b"".join(known[text] for text in given), STORED_TYPE)
        return vectors.reshape(len(given), dimensions).astype(np.float32)

    def _embed(self, texts: list[str]) -> Iterator[dict[str, bytes]]:
        """Yield vectors in their stored form, in chunks. Texts of like length go together, so that batches are full."""
        texts = sorted(texts, key=len)
        hidden = None if log.isEnabledFor(logging.INFO) else True  # None hides it unless there is a terminal
        total = sum(map(len, texts))
        with tqdm(
            desc="encoding", total=total, unit=" chars", unit_scale=True, leave=False, delay=0.5, disable=hidden
        ) as bar:
            for start in range(0, len(texts), _TEXTS_PER_SAVE):
                part = texts[start : start + _TEXTS_PER_SAVE]
                network = load_or_repair(_network, self.folder, self.identity, "encoder")
                yield dict(zip(part, map(bytes, network.embed(part).astype(STORED_TYPE)), strict=True))
                bar.update(sum(map(len, part)))


class _EncoderNetwork:
    def __init__(self, folder: Path) -> None:
        self._config = EncoderConfig.load(folder)
        self._model = _load_network(ctranslate2.Encoder, folder)
        tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # tokenizers 1.0 encodes through a compiled object. Transformers still requires an older release.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        special = self._tokenizer.encode("").ids
        self._opening, self._closing = special[:1], special[1:]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Average the vectors of each text's windows, weighted by their lengths, and normalise the result."""
        size = min(_WINDOW, self._config.window - len(self._opening) - len(self._closing))
        cased = [text.lower() for text in texts] if self._config.lower else texts
        encoded = (encoding.ids for encoding in self._tokenizer.encode_batch(cased, add_special_tokens=False))
        cut = [
            (row, [*self._opening, *ids[window], *self._closing])
            for row, ids in enumerate(encoded)
            for window in windows(list(map(self._tokenizer.id_to_token, ids)), size)
        ]
        pooled = _in_batches(self._pool, [tokens for _, tokens in cut], _BATCH_TOKENS)
        sums = np.zeros((len(texts), self._config.dimensions), np.float32)
        for (row, tokens), vector in zip(cut, pooled, strict=True):
            sums[row] += len(tokens) * vector
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
        return sums

    def _pool(self, batch: list[list[int]]) -> Iterable[Vectors]:
        states = np.array(self._model.forward_batch(batch).last_hidden_state)
        return list(states[:, 0].copy() if self._config.pooling == "cls" else states.mean(axis=1))


_network = lru_cache(maxsize=2)(_EncoderNetwork)


class SentenceTranslator:
    """Translates sentences, each with `prompt` before it. One that is too long for the model is cut, not shortened."""

    def __init__(self, folder: Path, prompt: str) -> None:
        self._model = _load_network(ctranslate2.Translator, folder)
        self._source, self._target = (_tokenizer(folder / name) for name in ("source.spm", "target.spm"))
        self._prompt = [prompt] if prompt.startswith(">>") else self._source.encode(prompt, out_type=str)

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Translate each sentence. One for which the model writes nothing comes back unchanged."""
        cut = [
            (row, [*self._prompt, *pieces[window], "</s>"])
            for row, pieces in enumerate(self._source.encode(list(map(_well_formed, sentences)), out_type=str))
            for window in windows(pieces, _TRANSLATION_WINDOW)
        ]
        made: list[list[str]] = [[] for _ in sentences]
        outputs = _in_batches(self._decode, [tokens for _, tokens in cut], _TRANSLATION_BATCH_TOKENS)
        for (row, _), pieces in zip(cut, outputs, strict=True):
            made[row] += pieces
        # Marian's vocabulary has pieces of both languages, and the target's tokenizer leaves the others' marks in.
        texts = (
            " ".join(self._target.decode_pieces(pieces).replace("▁", " ").split()) if pieces else "" for pieces in made
        )
        return [text or sentence for text, sentence in zip(texts, sentences, strict=True)]

    def _decode(self, batch: list[list[str]]) -> list[list[str]]:
        # The limit ends a model that repeats itself.
        limit = min(3 * (len(batch[0]) - len(self._prompt)) + 10, 500)
        results = self._model.translate_batch(batch, beam_size=BEAM, max_decoding_length=limit, disable_unk=True)
        return [result.hypotheses[0] for result in results]


def _tokenizer(file: Path) -> SentencePieceProcessor:
    tokenizer = SentencePieceProcessor()
    tokenizer.LoadFromSerializedProto(file.read_bytes())  # the constructor would take an empty file for none
    return tokenizer


def _load_network(kind: Callable[..., Any], folder: Path) -> Any:
    """Load a CTranslate2 model with a worker for each core, which is faster than all cores sharing each batch."""
    json.loads((folder / "config.json").read_bytes())  # without it, CTranslate2 would go on with other settings
    return kind(str(folder), compute_type="int8", inter_threads=_thread_count(), intra_threads=1)


def _in_batches(
    run: Callable[[list[Tokens]], Iterable[Result]], sequences: Sequence[Tokens], batch_tokens: int
) -> list[Result]:
    """Call `run` on batches of the sequences, and return a result for each sequence, in order.

    A batch holds sequences of one length only. Padding wastes time, and changes the rounding enough to make a result
    depend on its neighbours.
    """
    by_length = defaultdict(list)
    for place, sequence in enumerate(sequences):
        by_length[len(sequence)].append(place)
    batches = []
    for length, places in sorted(by_length.items(), reverse=True):
        size = max(batch_tokens // length, 1)
        batches += [places[start : start + size] for start in range(0, len(places), size)]
    results: dict[int, Result] = {}
    with ThreadPoolExecutor(_thread_count()) as pool:
        replies = pool.map(lambda batch: run([sequences[place] for place in batch]), batches)
        for batch, reply in zip(batches, replies, strict=True):
            results.update(zip(batch, reply, strict=True))
    return [results[place] for place in range(len(sequences))]


def _well_formed(text: str) -> str:
    """Remove lone surrogates, which the tokenizers refuse."""
    return text.encode(errors="ignore").decode()


def _thread_count() -> int:
    """Count the batches to run at once: OMP_NUM_THREADS, or else the cores that this process may use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return available_cores()


def windows(pieces: Sequence[str], size: int) -> Iterator[slice]:
    """Cover the tokens with even windows of at most `size`, cut after a sentence or else between words."""
    start = 0
    while (left := len(pieces) - start) > size:
        even = start + left // math.ceil(left / size)
        ends = range(start + size // 3 + 1, start + size + 1)
        *_, end = min((_cut_cost(pieces[end - 1], pieces[end]), abs(end - even), end) for end in ends)
        yield slice(start, end)
        start = end
    if left:
        yield slice(start, len(pieces))


def _cut_cost(before: str, after: str) -> int:
    """Rate a cut between two tokens, from 0 after a sentence to 3 inside a word.

    SentencePiece marks the start of a word with `▁`, and WordPiece its other parts with `##`.
    """
    if before.endswith(_STOPS) and not after.endswith(_STOPS):
        return 0
    return 1 if after.startswith("▁") else 3 if after.startswith("##") else 2
