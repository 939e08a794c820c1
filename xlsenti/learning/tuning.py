"""The tuned numbers of the learners.

Each group names the part of `python -m benchmarks.learning` by which it was chosen, on the even rows of the corpora.
`--set NAME=VALUE` runs a part with another value.
"""

# Self-training: `adapt` and `robustness`, and `python -m benchmarks.languages accuracy`.

RULES_LOG_ODDS = 3.5
"""The log odds of a text in which the rules find much praise and no complaint."""
TIE_LOG_ODDS = 0.4
"""Added to the rules' log odds, so that a tie stays positive as far as the rules are sound."""
TYPICAL_AGREEMENT, TYPICAL_AGREEMENT_TEXTS = 0.3, 30
"""A prior for the agreement of a lexicon's terms within a text: its mean, and its weight in texts."""
UNRELIABLE_AGREEMENT, RELIABLE_AGREEMENT = 0.05, 0.36
"""A lexicon's reliability rises from 0 to 1 between these agreements."""
MIN_RELIABILITY = 1 / 3
"""Even poor rules keep this much, as nothing else tells which class is which."""
STUDENT_PENALTY, STUDENT_RATIO_SHARE = 5.0, 0.5
"""The `Fitting` of a student, the model that is trained on predictions."""
STUDENT_OVERLAP = 0.85
"""The share of a student's evidence that only repeats the rules."""
COVERAGE_RANGE = (0.45, 0.65)
"""The rules' soundness is their reliability, scaled from 0 to 1 as the share of rows with a known word crosses this."""
SECOND_ROUND_SOUNDNESS = 0.9
"""Run a second round when the rules' soundness is below this."""
STUDENT_GAIN = 4.0
"""Beside unsound rules, a student that has many rows gets up to this much more weight in the final ensemble."""
STUDENT_HALF_WEIGHT_ROWS = 70
"""Beside reliable rules, a student gets half its full weight when the smaller class has so many rows."""
NEUTRAL_BIAS, NEUTRAL_BY_RULES, NEUTRAL_BY_STUDENT = 0.05, 0.55, 1.15
"""Neutrality is this bias, plus these weights times the rules' neutral flag and the student's log odds."""
MOSTLY_NEUTRAL, MOSTLY_NEUTRAL_WEIGHT = (0.5, 0.7), 1.5
"""As the rules' neutral share rises between these, their neutral flag, with this weight, takes over.

Such a file has few opinions, or else the lexicon has few of its words. Either way the students have little to go on.
"""
NEUTRAL_BY_LEANING = 0.9
"""For a text that the rules call neutral although it leans, the share of that leaning which is added too."""
NEUTRAL_HALF_WEIGHT_ROWS = 5
"""The neutral student gets half its weight when the rules call so many rows neutral."""
NEUTRAL_ROUNDS = 2
NEUTRAL_SHARPNESS, NEUTRAL_FEEDBACK = 2.0, 0.8
"""For the neutral student's soft labels: the slope of their sigmoid, and the weight of the previous student."""

# Self-training with an encoder: `python -m benchmarks.encoder`, with the learners of version 0.1.0.

ENCODER_SHARE = 0.15
"""Weight of the encoder model in the ensemble of students."""
ENCODER_GAIN = 4.0
"""Extra weight for a student that has an encoder, since it repeats the rules less."""

# Transfer from a source's labels: `cotrain`.

DECISIVE_SPREAD = 2.4
"""A source counts for less as the standard deviation of the target's own polarity rises above this."""
SHARES_DISTANCE = 0.125
"""The source resembles the target less as the rules' class shares in the two differ by this Hellinger distance."""
SOURCE_BY_RESEMBLANCE, SOURCE_BY_WEAKNESS = 0.6, 0.9
"""The weight of the source's model grows by these with its resemblance, and with the target student's weakness."""
SOURCE_RULES_WEIGHT, SOURCE_RULES_BY_WEAKNESS = 0.12, 0.45
"""The weight of the source language's rules on the translations, and its growth with that weakness."""
SOURCE_NEUTRAL_WEIGHT, SOURCE_NEUTRAL_BY_RESEMBLANCE = 0.2, 0.8
"""The weight of the source's model of neutral texts, and its growth with the resemblance."""
SOURCE_SKILL_WEIGHTS = (0.18, 0.5)
"""For polarity and neutrality: the weight of a source that resembles the target, times its skill on its own rows."""
BELIEF_RANGE = (0.06, 0.3)
"""Belief in the source's class shares rises from 0 to 1 as its resemblance times its agreement crosses this range."""
POLAR_SHARE_WEIGHT, POLAR_SHARE_BY_WEAKNESS = 0.2, 5.0
"""The part of that belief which holds for the ratio of positive to negative, and its growth with the weakness."""
LAST_STUDENT_WEIGHT = 0.3
"""Weight of the student that is trained on the whole ensemble."""
SOURCE_MODEL_PENALTY = 1.0
"""The ridge penalty of the source language's model, which is only for testing."""
IMITATION_PENALTY = 0.05
"""The ridge penalty of the model that stands in for the source language's, so that nothing need be translated later."""

# Learning from labels, starting from the rules: `labels` and `train`.

RULES_NEUTRALITY = 2.2
"""Without self-training, how far the neutrality of a text that the rules call neutral exceeds its polarity."""
LOG_ODDS_TO_MARGIN = 0.2
"""Converts the initial log odds to the SVM decisions from which the labels start."""
CORRECTION_SLOPE = 0.8
"""The weight of the SVM's correction before calibration."""
INITIAL_VARIANCE, SVM_VARIANCE, SIGNAL_VARIANCE, BIAS_VARIANCE = 0.015, 0.25, 0.015, 0.25
"""Prior variances of the calibration's slopes for the initial scores, the learners and the signals, and of its bias."""
THRESHOLD_PENALTY = 0.15
"""A threshold must raise the expected macro F1 by this, over the number of rows, for each unit that it moves."""
MAX_ERROR_ODDS = {2: 0.7, 3: 1.5}
"""By number of polarities, the most errors of the rules per right answer that a random sample plausibly has."""
MAX_CORRECTIONS = 100
"""No more labels than this are taken for corrections."""
TWO_CLASS_CONFIRMATIONS, TWO_CLASS_LABELS = 30, 60
"""Labels without a neutral one come from a two-class task if so many agree with the rules, or if they are so many."""
EXPANSION_WEIGHTS, EXPANSION_STANDARD_ERRORS = (0.02, 0.15, 1.0), 1.5
"""The weights to try for added rows, and by how much they must lower the held-out error: `expansion`."""

# Ratings as classes: `python -m benchmarks.graph stars`.

STRENGTH_SLOPE = 1.2
"""The weight, before calibration, of an SVM that tells one and five stars from the others."""
STARS_THRESHOLD_PENALTY = 7.0
"""The penalty for moving a threshold between ratings. It is high, as a few labels calibrate them only roughly."""

# Labelling a whole file: `labels`, and `python -m benchmarks.graph few cross`.

TITLE_WEIGHT, TITLE_PENALTY = 2.5, 1.0
"""The log odds added for a title that the rules score as 1, and the ridge penalty of its imitation."""
COPIES_PER_LABEL = 6
"""A label weighs as much as so many unlabelled copies of its text."""
LABELS_STUDENT_WEIGHT = 0.4
"""The weight of a last student, which is trained on the polarities that the labels lead to."""
THIN_COVERAGE, THIN_STUDENT_WEIGHT = 0.7, 1.0
"""That weight grows by up to this much as the share of rows with an opinion falls below this."""
