"""The thesis's sentiment words, and its one rule (sections 3.2 and 4.2.2.3)."""

from xlsenti.experiments.data import Data
from xlsenti.experiments.forms import SO_CAL_STRONGEST, read_so_cal, so_cal_files
from xlsenti.experiments.published import read_toml
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import Language, get_language
from xlsenti.text.features import word_lists
from xlsenti.text.grammar import whole_settings

LEXICON = "The lexicon is SO-CAL (or else the shipped one) with the thesis's 65 markers, and negation is the only rule."


def thesis_rules(data: Data) -> Rules:
    """SO-CAL, where a negator reverses the four words after it, as far as punctuation or a conjunction."""
    english, lexicon = get_language("en"), load_rules("en").lexicon
    with data.optional():
        lexicon = read_so_cal(path := data.path("so-cal"))
        data.record("so-cal", len(lexicon), so_cal_files(path))
    negation = {"words": list(word_lists(english).negators), "after": 4, "positive": -1.0, "negative": -1.0}
    settings = whole_settings(english.grammar) | {"rules": {"negation": negation}, "complaint_weight": 1.0}
    return Rules(Lexicon(lexicon.entries, Language("en", settings)))


def with_markers(rules: Rules) -> Rules:
    """The same, and the 65 markers of the thesis's Appendix A."""
    listed = read_toml("published")["marker-valences"]["words"]
    markers = [Entry(term, int(valence) / SO_CAL_STRONGEST) for valence, terms in listed.items() for term in terms]
    new = (marker for marker in markers if marker.term not in rules.lexicon)
    return Rules(Lexicon([*rules.lexicon.entries, *new], rules.language))
