"""What the page's script needs: aggregates only, so that its size does not grow with the data."""

from typing import Any

from reportgen.presenting.words import Words, sentence
from reportgen.result import Option


def _rounded(values: Any) -> Any:
    """To twelve digits, which keeps every cent and drops the noise of floats."""
    if isinstance(values, list):
        return [_rounded(value) for value in values]
    short = None if values is None else float(f"{values:.12g}")
    return int(short) if short is not None and short.is_integer() else short


def _option(option: Option) -> list[Any]:
    reported = [] if option.reported == option.chosen else [_rounded(option.reported)]
    return [
        option.cutoff,
        _rounded(option.acted),
        [int(pays) for pays in option.pays_fixed],
        _rounded(option.chosen),
        *reported,
    ]


def explorer_data(words: Words) -> dict[str, Any]:
    result, figures = words.result, words.figures
    models = [
        {
            "name": name,
            "cutoff": model.cutoff,
            "cost": model.model_cost,
            "cutoffs": model.curve.cutoff if model.curve else [],
            "counts": {
                partition: {key: _rounded(values) for key, values in counts}
                for partition, counts in (model.curve.counts if model.curve else {}).items()
            },
            "options": [_option(option) for option in model.options],
        }
        for name, model in result.models.items()
    ]
    return {
        "kind": result.kind,
        "locale": str(figures.locale).replace("_", "-"),
        "currency": figures.currency,
        "digits": figures.digits,
        "best": words.verdict.model,
        "reported": result.reported_on,
        "partitions": {name: dict(totals) for name, totals in result.partitions.items()},
        "models": models,
        "naive": [
            {"name": words.naive_label(name), "options": [_option(option)]}
            for name, option in result.what_if.naive.items()
        ],
        "lines": [[line.sign, line.amounts] for line in result.lines],
        "favoursHigh": result.what_if.favours_high,
    }


def what_if_inputs(words: Words) -> list[dict[str, Any]]:
    return [
        {
            "key": key,
            "label": sentence(words.amount_name(amount).removeprefix("the "))
            + f" (× {amount.column})" * bool(amount.column),
            "value": f"{amount.value:.15g}",
            "locked": key in words.result.what_if.locked,
            "min": 0 if amount.role in ("cost", "incentive", "fixed_cost", "success_rate") else None,
            "max": 1 if amount.role == "success_rate" else None,
        }
        for key, amount in words.result.amounts.items()
    ]


def what_if_terms(words: Words) -> str:
    result = words.result
    if not result.what_if.rechooses:
        text = (
            "Each model keeps the decisions that it made, which is what stays exact here; a rebuild may choose others."
        )
    elif any(model.options_thinned for model in result.models.values()):
        text = "The profit of each cutoff shown is exact, but a rebuild may find a slightly better one beside it."
    else:
        text = "Model and cutoff are chosen anew, as a rebuild would choose them."
    return text + " The cost is fixed, since it sets what the budget buys." * bool(result.what_if.locked)
