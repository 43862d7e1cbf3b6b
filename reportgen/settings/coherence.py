"""Settings that are valid one by one, but have no meaning together. None is ever ignored."""

from operator import attrgetter

from reportgen.errors import InputError, quoted, suggestion
from reportgen.settings.labels import fold
from reportgen.settings.schema import Kind, ModelSpec, Settings

_MATRIX = ("profit.tp", "profit.fp", "profit.fn", "profit.tn", "profit.decisions", "loss")
_VALUE = ("profit.value", "profit.success_rate", "profit.incentive")
_RATES = ("data.trained_event_rate", "data.trained_rates", "population.event_rate", "population.rates")
_CAMPAIGN = ("policy.budget", "policy.max_actions", "profit.fixed_cost", "profit.model_cost")
_MEANINGLESS: dict[Kind, tuple[str, ...]] = {
    "binary": (),
    "nominal": (),
    "regression": (*_MATRIX, *_VALUE, *_RATES, "data.event"),
    "uplift": (*_MATRIX, *_RATES, "profit.success_rate", "profit.incentive"),
}
_RULES: dict[Kind, tuple[str, ...]] = {
    "binary": ("profit", "bayes", "ks", "central"),
    "nominal": ("profit", "bayes"),
    "regression": ("profit", "bayes"),
    "uplift": ("profit", "bayes"),
}
_NEEDS = {
    "data.treated": "data.treatment",
    "data.control": "data.treatment",
    "profit.success_rate": "profit.value",
    "profit.incentive": "profit.value",
}
_EXCLUSIVE = (
    ("population.event_rate", "population.rates"),
    ("data.trained_event_rate", "data.trained_rates"),
    ("profit.value", "profit.per_unit"),
    ("data.event", "profit.per_unit"),
)


def refuse_incoherent(settings: Settings) -> None:
    for key in _given(settings, _MEANINGLESS[settings.kind]):
        raise InputError(f"{key} has no meaning in a {settings.kind} report. Remove it.")
    for key in _given(settings, tuple(_NEEDS)):
        if not _given(settings, (_NEEDS[key],)):
            raise InputError(f"{key} needs {_NEEDS[key]}. Add that, or remove {key}.")
    for pair in _EXCLUSIVE:
        if len(_given(settings, pair)) == 2:
            raise InputError(f"{pair[0]} and {pair[1]} cannot be used together. Keep one.")
    for refuse in (_refuse_money, _refuse_decisions, _refuse_policy, _refuse_scale):
        refuse(settings)
    for name, spec in (settings.data.models or {}).items():
        _refuse_model(f"data.models.{name}", spec, settings)
    for name, changes in settings.scenarios.items():
        try:
            changed = settings.with_amounts(changes)
            refuse_incoherent(changed)
            if changed.kind != settings.kind or changed.outcomes != settings.outcomes:
                raise InputError("a scenario changes amounts, not the outcomes or the kind of problem.")
        except InputError as error:
            raise InputError(f"scenarios.{name}: {error}") from None


def _given(settings: Settings, keys: tuple[str, ...]) -> list[str]:
    return [key for key in keys if attrgetter(key)(settings) is not None]


def _refuse_money(settings: Settings) -> None:
    profit, matrix = settings.profit, settings.matrix
    if settings.loss and (profit.cells or profit.decisions):
        raise InputError("[profit] and [loss] both hold a matrix. Keep one.")
    forms = {
        "the cells tp, fp, fn, tn": bool(matrix.cells),
        "decisions": bool(matrix.decisions),
        "value": profit.value is not None,
        "per_unit": profit.per_unit is not None,
    }
    used = [form for form, given in forms.items() if given]
    if not used:
        raise InputError(
            "no amounts are given. Say what acting is worth: --value 80 --cost 8, or --tp 72 --fp -8, "
            "or the same keys (value, cost, tp, fp) under [profit]."
        )
    if len(used) > 1:
        raise InputError(f"{used[0]} and {used[1]} are two ways to give the same amounts. Keep one.")
    costs = {"cost": profit.cost, "incentive": profit.incentive}
    costs |= {f"decision_costs.{name}": cost for name, cost in (profit.decision_costs or {}).items()}
    for key, cost in costs.items():
        if isinstance(cost, float) and cost < 0:
            raise InputError(f"profit.{key} is {cost:g}. A cost is subtracted, so give it without a minus sign.")


def _refuse_decisions(settings: Settings) -> None:
    decisions, costs, capped = settings.matrix.decisions, settings.profit.decision_costs, settings.policy.capped
    if not decisions:
        for key in _given(settings, ("profit.decision_costs", "policy.capped")):
            raise InputError(f"{key} names decisions, but there are none. Add [profit.decisions], or remove it.")
        return
    if len(decisions) < 2 or len(settings.outcomes) < 2:
        raise InputError("decisions needs at least two decisions, each with an amount for every outcome.")
    for name, row in decisions.items():
        if sorted(map(fold, row)) != sorted(set(map(fold, settings.outcomes))):
            raise InputError(
                f"decisions.{name} prices {quoted(row)}, but the first decision prices {quoted(settings.outcomes)}. "
                "Give every decision one amount for each outcome."
            )
    if settings.profit.cost is not None:
        raise InputError("profit.cost does not say which decision it is paid for. Use profit.decision_costs.")
    for name in [*(costs or {}), *([capped] if capped else [])]:
        if name not in decisions:
            raise InputError(f'"{name}" is not one of the decisions. {suggestion(name, decisions)}')
    if settings.policy.has_cap and not capped:
        raise InputError(f"a cap needs policy.capped, the decision that it limits: one of {quoted(decisions)}.")
    if capped and not settings.policy.has_cap:
        raise InputError("policy.capped needs a cap. Add max_share, max_actions or budget, or remove it.")
    if len(settings.outcomes) > 2:
        for key in _given(settings, ("data.event", "data.trained_event_rate", "population.event_rate")):
            raise InputError(f"{key} is for two outcomes. With more, use population.rates and data.trained_rates.")


def _refuse_policy(settings: Settings) -> None:
    policy, kind = settings.policy, settings.kind
    allowed = ("profit", "bayes") if policy.amounts_known else _RULES[kind]
    if policy.rule not in allowed and (isinstance(policy.rule, str) or kind == "nominal"):
        where = "with amounts_known" if policy.amounts_known else f"in a {kind} report"
        raise InputError(f"policy.rule = {policy.rule!r} has no meaning {where}. Choose from {quoted(allowed)}.")
    if policy.amounts_known and not settings.per_row_amounts():
        raise InputError("policy.amounts_known needs an amount that is a column. Name one, or remove the setting.")
    if policy.budget and not (settings.profit.cost or (settings.profit.decision_costs or {}).get(policy.capped or "")):
        raise InputError("policy.budget caps cost × actions, but there is no cost. Add one, or use max_actions.")
    if settings.checks.beats == "champion" and not policy.champion:
        raise InputError('checks.beats = "champion" needs policy.champion, the model in use today.')


def _refuse_scale(settings: Settings) -> None:
    for key in _CAMPAIGN:
        if attrgetter(key)(settings) and settings.population.size is None:
            raise InputError(
                f"{key} belongs to a campaign, not to a holdout. "
                "Set population.size (--size) to the number of cases that it is for."
            )
    for key in _given(settings, ("population.rates", "data.trained_rates")):
        total = sum(attrgetter(key)(settings).values())
        if abs(total - 1) > 0.0015:
            raise InputError(f"{key} add up to {total:g}. Give each outcome's share, adding up to 1.")


def _refuse_model(place: str, spec: ModelSpec, settings: Settings) -> None:
    paired = spec.treated is not None or spec.control is not None
    if (spec.column is not None) + (spec.classes is not None) + paired != 1:
        raise InputError(f"{place} needs one of: column, a column for each class, or treated and control.")
    if (paired or spec.low or spec.high) and settings.kind != "uplift":
        raise InputError(f"{place}: treated, control, low and high need an experiment. Set data.treatment.")
    if (spec.treated is None) != (spec.control is None) or (spec.low is None) != (spec.high is None):
        raise InputError(f"{place}: treated goes with control, and low with high. Add the missing one.")
    if spec.classes and settings.kind in ("regression", "uplift"):
        raise InputError(f"{place} has a column for each class, which a {settings.kind} model cannot. Name one column.")
    if spec.direction == "low" and spec.column is None:
        raise InputError(f"{place}: direction is for a single score column. Remove it.")
    if spec.cutoff is not None and settings.kind == "nominal":
        raise InputError(f"{place}: a cutoff has no meaning in a nominal report. Remove it.")
    if len(settings.outcomes) > 2 and not spec.classes:
        example = ", ".join(f'{outcome} = "..."' for outcome in settings.outcomes[:4])
        raise InputError(f"{place} needs a column for each outcome, as in {{{example}}}.")
