"""A model as a view: a table's own columns, and then the answers for each row."""

from collections.abc import Sequence

from neurosheet.core.errors import NeurosheetError
from neurosheet.core.identifiers import fitted_names, split_name
from neurosheet.core.words import quoted
from neurosheet.data.encoding import label_text
from neurosheet.exports.dialects import SQLITE, Dialect, identifier, joined
from neurosheet.exports.outline import NOT_READ, outline_of
from neurosheet.exports.sql_arithmetic import Speller
from neurosheet.exports.sql_inputs import SOURCE, read_input
from neurosheet.exports.sql_stages import Stages, check_width
from neurosheet.model.headers import OUTSIDE
from neurosheet.model.model import Model

_LOW_COST = """\
-- LIMIT keeps one of these copies. They only lower the planner's idea of the cost, so that
  -- it does not compile all the weights to machine code for each query.
  generate_series(1, 1000000) AS copy"""


def view_name(table: str, dialect: Dialect) -> str:
    return fitted_names([f"{split_name(table)[1]}_predicted"], dialect.longest_name)[0]


def sql_of(model: Model, dialect: Dialect, table: str) -> str:
    _check_names(model.inputs, dialect)
    outline, stages = outline_of(model), Stages(dialect)
    read = [read_input(stages, each) for each in outline.readings]
    doubts = [
        stages.add(_names_where(dialect, model.inputs, [each.is_outside for each in read])),
        stages.add(_names_where(dialect, model.inputs, [each.is_not_read for each in read])),
    ]
    values = [each.value for each in read]
    speller = Speller(stages, values, outline.arithmetic.steps, model.weight_count)
    results = [_labelled(dialect, speller.spell(a.value), a.classes) for a in outline.answers]
    headers = [*(answer.header for answer in outline.answers), OUTSIDE, NOT_READ]
    headers = fitted_names(headers, dialect.longest_name, taken=model.inputs)
    check_width(dialect, len(headers) + len(model.inputs))
    if dialect is SQLITE:
        are_floats = [not answer.classes for answer in outline.answers] + [False, False]
        columns, beside = _through_json(stages, results + doubts, are_floats)
    else:
        columns, beside = _lateral(stages, results + doubts)
    named = ",\n  ".join(f"{c} AS {identifier(h)}" for c, h in zip(columns, headers, strict=True))
    about = [f"A trained model as a view, for {dialect.title}.", *outline.about]
    return (
        "".join(f"-- {line}\n" for line in about)
        + f"CREATE VIEW {identifier(view_name(table, dialect))} AS\n"
        + f"SELECT\n  {SOURCE}.*,\n  {named}\n"
        + f"FROM {'.'.join(map(identifier, filter(None, split_name(table))))} AS {SOURCE}\n"
        + f"CROSS JOIN {beside} AS answers;\n"
    )


def _lateral(stages: Stages, results: list[str]) -> tuple[list[str], str]:
    """The working runs once for each row that a query asks for, so indexes still help."""
    named = [f"{result} AS answer{n}" for n, result in enumerate(results, 1)]
    columns = [f"answers.answer{n + 1}" for n in range(len(results))]
    return columns, f"LATERAL (\n{stages.query([*named, _LOW_COST])} LIMIT 1\n)"


def _through_json(
    stages: Stages, results: list[str], are_floats: list[bool]
) -> tuple[list[str], str]:
    """SQLite has no LATERAL, but json_each does the same. Its own floats would have 15 digits."""
    items = [
        f"printf('%!.17g', {result})" if is_float else f"json_quote({result})"
        for result, is_float in zip(results, are_floats, strict=True)
    ]
    row = "'[[' || " + joined(items, " || ',' || ") + " || ']]'"
    columns = [f"json_extract(answers.value, '$[{n}]')" for n in range(len(results))]
    return columns, f"json_each((\n{stages.query([row])}\n))"


def _labelled(dialect: Dialect, place: str, classes: Sequence[object]) -> str:
    if not classes:
        return place
    is_mixed = len({type(each) for each in classes if each is not None}) > 1
    cases = (f"WHEN {n} THEN {_label(dialect, c, is_mixed)}" for n, c in enumerate(classes, 1))
    return f"CASE {place} {' '.join(cases)} END"


def _label(dialect: Dialect, label: object, as_text: bool) -> str:
    if label is None:
        return "NULL"
    assert isinstance(label, str | int | float)
    text = label_text(label) if type(label) is not int else str(label)
    return dialect.text(text) if as_text or isinstance(label, str) else text


def _names_where(dialect: Dialect, names: Sequence[str], conditions: Sequence[str]) -> str:
    parts = [
        f"CASE WHEN {condition} THEN {dialect.text(', ' + name)} ELSE '' END"
        for name, condition in zip(names, conditions, strict=True)
        if condition
    ]
    return f"nullif(substr({joined(parts, ' || ')}, 3), '')" if parts else "CAST(NULL AS text)"


def _check_names(inputs: Sequence[str], dialect: Dialect) -> None:
    """PostgreSQL cuts long names short, so two of them could silently mean one column."""
    seen: dict[str, str] = {}
    for name in inputs:
        short = name.encode()[: dialect.longest_name].decode(errors="ignore")
        if (other := seen.setdefault(short, name)) != name:
            raise NeurosheetError(
                f"The inputs {quoted(other)} and {quoted(name)} begin with the same "
                f"{dialect.longest_name} bytes, which is all that the database keeps of a name. "
                "Shorten them, and train again."
            )
