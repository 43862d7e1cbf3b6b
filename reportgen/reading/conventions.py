"""How tools and people name columns: the one table of this knowledge. All of it is in lower case."""

import re
from dataclasses import dataclass
from typing import Literal

from reportgen.settings.labels import fold
from reportgen.settings.schema import Partition

Role = Literal["chance", "event_chance", "confidence", "predicted", "amount", "other"]


@dataclass(frozen=True)
class Tool:
    """Column names, in which {outcome} is the outcome's column and {label} one of its classes."""

    chance: tuple[str, ...] = ()  # of a class
    event_chance: tuple[str, ...] = ()
    confidence: tuple[str, ...] = ()  # the chance of whichever class was predicted
    predicted: tuple[str, ...] = ()  # a class
    amount: tuple[str, ...] = ()  # a predicted amount
    other: tuple[str, ...] = ()  # numbers that are no model


TOOLS = {
    "scikit-learn and pandas": Tool(
        chance=("{label}", "proba_{label}", "prob_{label}", "probability_{label}", "class_{label}", "p_{label}"),
        confidence=("confidence",),
        predicted=("y_pred", "pred", "predicted", "prediction", "predicted_label", "predicted_class", "pred_label"),
        other=("", "unnamed: 0", "index", "__index_level_0__"),
    ),
    "PyCaret": Tool(
        chance=("prediction_score_{label}", "score_{label}"),
        confidence=("prediction_score",),
        predicted=("prediction_label",),
        amount=("prediction_label",),
    ),
    "H2O": Tool(
        chance=("p{label}", "{outcome}.{label}"),
        predicted=("predict", "{outcome}.predicted{label}"),
        amount=("predict",),
    ),
    "SAS": Tool(
        chance=("p_{outcome}{label}", "p_{outcome}_{label}", "ip_{label}"),
        event_chance=("em_eventprobability",),
        confidence=("em_probability",),
        predicted=("em_classification", "i_{outcome}", "u_{outcome}", "_into_"),
        amount=("p_{outcome}", "em_prediction"),
        other=("r_{outcome}{label}", "v_{outcome}{label}", "q_{outcome}{label}", "r_{outcome}", "_dmindex_"),
    ),
    "KNIME": Tool(
        chance=("p ({outcome}={label})", "p({outcome}={label})"),
        confidence=("prediction ({outcome}) (confidence)",),
        predicted=("prediction ({outcome})",),
        amount=("prediction ({outcome})",),
    ),
    "RapidMiner": Tool(
        chance=("confidence({label})",), predicted=("prediction({outcome})",), amount=("prediction({outcome})",)
    ),
    "tidymodels": Tool(chance=(".pred_{label}",), predicted=(".pred_class",), amount=(".pred",), other=(".row",)),
    "DataRobot": Tool(
        chance=("{outcome}_{label}_prediction", "prediction {label}"),
        event_chance=("cross-validation prediction",),
        predicted=("{outcome}_prediction", "predictedlabel"),
        amount=("{outcome}_prediction",),
        other=("threshold", "positive_class", "row_id", "explanation_{label}"),
    ),
}
NUMBERED = ("p{label}", "p_{label}", "score_{label}", "prob_{label}", "{label}")  # p0 and p1 may be two models
PYCARET_2 = ("label", "score")  # the predicted class and the confidence in it, under names that mean otherwise

OUTCOMES = ("actual", "target", "label", "truth", "y", "y_true", "y_test", "obs", "outcome", "ground_truth")
LONG_FORM = ("wflow_id", "model", "model_name", "model_id", "algorithm", ".config")
ROW_NUMBER = ".row"  # tidymodels' key; its "id" is the fold
UNDECLARED = {  # columns that change every figure, if they mean what they say
    "count": ("count", "n", "freq", "_freq_", "frequency_count", "n_rows", "cnt"),
    "weight": ("sample_weight", "sampling_weight", "_weight_", "weights"),
}

PARTITION_COLUMNS = ("partition", "split", "_partind_", "_role_", "data_split", "train_test")
PARTITION_WORDS: dict[str, Partition] = {
    **dict.fromkeys(("train", "training", "trn", "train set", "training set", "1_training"), "train"),
    **dict.fromkeys(("validate", "validation", "valid", "val", "dev", "validation set", "3_validation"), "validate"),
    **dict.fromkeys(("test", "testing", "tst", "holdout", "hold-out", "test set", "2_testing"), "test"),
}
PARTITION_CODES: dict[str, dict[str, Partition]] = {
    "_partind_": {"0": "validate", "1": "train", "2": "test"},
    "is_train": {"1": "train", "true": "train", "yes": "train", "0": "test", "false": "test", "no": "test"},
    "is_test": {"1": "test", "true": "test", "yes": "test", "0": "train", "false": "train", "no": "train"},
}

ID = re.compile(r"(?i:(^|[_ .-])(id|key|uuid)$|^id[_ ])|[a-z]I[dD]$")
_ALGORITHMS = (
    r"model|forest|boost|logistic|logit|logreg|tree|bayes|neural|xgb|lgbm|lightgbm|gbm|glm|svm|knn|mlp|ensemble|ridge"
    r"|lasso|linear|champion|challenger|baseline|uplift|propensity|(^|_)(rf|lr|nn|nb|gb|dt|lda|[mpv]\d*)($|_)"
)
ALGORITHM = re.compile(_ALGORITHMS)
SCORE = re.compile(rf"{_ALGORITHMS}|score|prob|pred|chance|risk|y_?hat|current|^old|^new")
FEATURE = re.compile(
    r"ratio|(^|[_ ])(rate|share|pct|age|x\d+|f\d+)($|[_ ])|percent|utili[sz]|discount|margin|weight|feat|income|tenure"
    r"|balance|fraction|scaled|norm|random"
)
EXPERIMENT = re.compile(r"treat|control|(^|_)(lo|hi|low|high|lower|upper)($|_)")


def templates(role: Role) -> list[str]:
    return [template for tool in TOOLS.values() for template in getattr(tool, role)]


def match(template: str, column: str, outcome: str | None) -> str | None:
    """The class that a column's name holds ("" for none), if it fits the template."""
    before, slot, after = template.replace("{outcome}", fold(outcome or "\0")).partition("{label}")
    name = fold(column)
    if not slot:
        return "" if name == before else None
    fits = len(name) > len(before + after) and name.startswith(before) and name.endswith(after)
    return name[len(before) : len(name) - len(after)] if fits else None


def is_a(role: Role, column: str, outcome: str | None) -> bool:
    return any(match(template, column, outcome) is not None for template in templates(role))
