"""English lexicons from SentiWordNet (section 7.2).

The thesis describes its scorings only in words. These are the formulas that give the scores and counts that it prints.
"""

import math
from collections.abc import Callable

from xlsenti.experiments.data import PRODUCTS
from xlsenti.experiments.demirtas.sizes import count, densities
from xlsenti.experiments.learners import judged
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Findings, Sheet
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.lexicon.lexicon import ZERO
from xlsenti.lexicon.sentiwordnet import SCORINGS, Sense, compile_lexicon, shipped_senses
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import get_language

_SCORING = (
    "A word's score is the sum of its first senses, one for each part of speech; the mean of its senses; or the mean "
    "of its senses, each divided by its rank. The thesis gives no formulas, but these give its counts, the "
    "11.08% between the first two, and its ten sample scores. The default is `lexicon compile`, whose `first` takes "
    "one sense, and whose `weighted` divides by the sum of the weights."
)


def _first(senses: list[Sense]) -> float:
    return max(-1.0, min(1.0, math.fsum(sense.score for sense in senses if sense.rank == 1)))


def _weighted(senses: list[Sense]) -> float:
    return math.fsum(sense.score / sense.rank for sense in senses) / len(senses)


_SCORINGS: dict[str, Callable[[list[Sense]], float]] = SCORINGS | {"first": _first, "weighted": _weighted}


def thesis_lexicon(scoring: str) -> Lexicon:
    scores = ((word, _SCORINGS[scoring](senses)) for word, senses in shipped_senses().items())
    return Lexicon((Entry(word, score) for word, score in scores if abs(score) >= ZERO), get_language("en"))


def run(setup: Setup) -> Findings:
    domains = setup.data.some(PRODUCTS)
    lexicons = {scoring: thesis_lexicon(scoring) for scoring in _SCORINGS}
    sizes = Sheet("sentiwordnet-sizes", "Figure 7.1: words from SentiWordNet", _SCORING, "count")
    method = "The sum of the scores of a review's words as they stand; a tie is positive. The default is `classify`."
    accuracies = Sheet("sentiwordnet", "Table 7.1: accuracy on English product reviews", method)
    default = [judged(load_rules("en"), reviews.texts, reviews.labels).accuracy for reviews in domains]
    for scoring, lexicon in lexicons.items():
        compiled = compile_lexicon(scoring)
        count(sizes, scoring, lexicon)
        count(sizes, scoring, compiled, "default")
        sizes.add(f"{scoring}, all", len(lexicon), default=len(compiled))
        rules = Rules(lexicon, rules="none")
        for reviews, by_default in zip(domains, default, strict=True):
            found = judged(rules, reviews.bodies, reviews.labels)
            accuracies.add(f"{scoring}, {reviews.domain}", found.accuracy, default=by_default)
    return [sizes, accuracies, densities("Figure 7.2: scores from SentiWordNet", lexicons)]
