"""Mined sentiment markers, and what they add to propagation (sections 4.2.2.3 and 6.6)."""

from xlsenti.evaluation.lexicons import size
from xlsenti.experiments.data import AMAZON
from xlsenti.experiments.ponomareva.dictionaries import thesis_rules
from xlsenti.experiments.ponomareva.draws import Draw
from xlsenti.experiments.ponomareva.graphs import Graphs, space
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Column, Findings, Sheet
from xlsenti.lexicon import Lexicon
from xlsenti.lexicon.mining import Domain, mine_markers
from xlsenti.rules.classifier import Rules, load_rules

_LABELS = 100
_MINING = (
    "Markers are mined on half of each domain, where the thesis had 20,000 other reviews of each, and are scored by "
    "their likelihood ratio, not by a person. They are words that SO-CAL lacks, or the shipped lexicon if SO-CAL is "
    "missing. The default is `lexicon mine` with the shipped lexicon."
)
_METHOD = (
    f"The accuracy of LPγ+LB with {_LABELS} labels on the half that was not mined, and the points that the markers "
    "add. The default is `propagate`. The thesis has a plot and no numbers: markers help most on toys, electronics, "
    "kitchen and health."
)


def run(setup: Setup) -> Findings:
    domains = setup.data.some(AMAZON)
    plain: dict[Column, Rules] = {"thesis": thesis_rules(setup.data), "default": load_rules("en")}
    counts = Sheet("marker-counts", "Section 4.2.2.3: markers found", _MINING, "count")
    gains = Sheet("markers", "Figure 6.13: what the markers add", _METHOD)
    for seed in setup.seeds:
        halves = [domain.split(len(domain) // 2, seed) for domain in domains]
        mined = {half.domain: Domain(half.bodies, half.labels) for half, _ in halves}
        for column, rules in plain.items():
            extended = Rules(mine_markers(mined, rules.lexicon))
            new = size(Lexicon((e for e in extended.lexicon.entries if e.term not in rules.lexicon), rules.language))
            counts.add("all domains, positive", new.positive, seed, column)
            counts.add("all domains, negative", new.negative, seed, column)
            for _, scored in halves:
                before, after = (_accuracy(Draw.of(scored, _LABELS, seed), one, column) for one in (rules, extended))
                for row in ("mean", scored.domain):
                    gains.add(f"{row}, without", before, seed, column)
                    gains.add(f"{row}, gain", after - before, seed, column)
    return [counts, gains]


def _accuracy(draw: Draw, rules: Rules, column: Column) -> float:
    if column == "default":
        return draw.by_default(rules).accuracy
    return Graphs(space(draw.reviews, rules), draw).propagate("LPγ+LB").accuracy
