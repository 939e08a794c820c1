"""Compile py3langid's model into a table that loads at once and scores many texts together.

py3langid takes most of a second to load, which is as long as classifying 30,000 rows.
"""

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from xlsenti.text.arrays import Strings
from xlsenti.text.detection import STEP, Profiles
from xlsenti.text.key_tables import KeyTable

_FEATURES = 60_000
"""The commonest are kept, of 100,000."""
_CODES = {"arz": "ar", "ary": "ar", "wuu": "zh", "hbo": "he", "grc": "el", "nn": "no", "uzs": "uz", "fuv": "ff"}
_CODES |= {"kik": "ki", "gug": "gn", "sdh": "ckb"}
"""Varieties that are read with another's lexicon, and codes that have a shorter form."""


def compile_profiles() -> Profiles:
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    logs = np.asarray(model.nb_ptc, np.float32)
    # The model finds its byte n-grams with an automaton. Each is the shortest path to a state that gives it.
    moves = np.asarray(model.tk_nextmove).reshape(-1, 256)
    paths, queue, ngrams = {0: b""}, [0], dict[int, bytes]()
    for state in queue:
        if (feature := model.tk_output[state]) >= 0:
            ngrams.setdefault(feature, paths[state])
        for byte, following in enumerate(moves[model.tk_row[state]].tolist()):
            if following not in paths:
                paths[following] = paths[state] + bytes([byte])
                queue.append(following)
    kept = sorted(ngrams, key=lambda feature: (-logs[feature].max(), feature))[:_FEATURES]
    floors = logs.min(axis=0)
    return Profiles(
        Strings.of([_CODES.get(code, code) for code in model.nb_classes]),
        KeyTable.of(Strings.of([ngrams[feature].decode("latin-1") for feature in kept]).keys),
        np.round((np.vstack([logs[kept], floors]) - floors) / STEP).astype(np.uint8).ravel(),
        floors,
    )
