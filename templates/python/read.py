
_MISSING_WORDS = frozenset([{{ self::strings(program.markers.words.as_slice()) }}])
{%- if !program.markers.numbers.is_empty() %}
_MISSING_NUMBERS = frozenset({{ "{:?}"|format(program.markers.numbers) }})
{%- endif %}


def _unreadable(value: object, column: str, expected: str) -> ValueError | TypeError:
    error = ValueError if isinstance(value, str) else TypeError
    return error(f"expected {expected} in column {column!r}, but found {value!r}")
{%- if python.reads_numbers() %}


def _to_number(value: object, column: str) -> float:
    """A number, or NaN if the value is missing. Other types count as they print."""
    if isinstance(value, (float, int)):
        return {% if !program.markers.numbers.is_empty() %}nan if value in _MISSING_NUMBERS else {% endif %}float(value)
{%- if !program.was_learned %}
    # The model's library widens a 32-bit float.
    if isinstance(value, _Real):
        return _to_number(float(value), column)
{%- endif %}
    text = str(value).strip().lower()
    if value is None or text in _MISSING_WORDS:
        return nan
    if text in ("false", "f", "true", "t"):
        return float(text[0] == "t")
    try:
        return _to_number(float(text), column)
    except ValueError:
        raise _unreadable(value, column, "a number") from None
{%- endif %}
{%- if python.reads(Reads::Date) %}


def _to_date(value: object, column: str) -> float:
    """Milliseconds since 1970. A time with no zone is in UTC."""
    text = str(value).strip().lower()
    if value is None or text in _MISSING_WORDS:
        return nan
    if isinstance(value, _Real) and not isinstance(value, bool):
        number = _to_number(value, column)
        # It would be an odd moment in January 1970, so it is seconds or digits such as 20240131.
        if number.is_integer() and 1e7 < number < 2.2e9 and number % 60000:
            raise _unreadable(value, column, "milliseconds since 1970")
        return number
    parts = fullmatch(r"(\d{4}-\d\d-\d\d)(?:[t ]([\d:.]+) ?(?:z|utc|([+-]\d\d):?(\d\d)?)?)?", text)
    if parts is None:
        raise _unreadable(value, column, "a date, or text such as 2024-01-31 09:30")
    day, time, hours, minutes = parts.groups()
    midnight = datetime.fromisoformat(f"{day}T00:00{hours or '+00'}:{minutes or '00'}")
    return midnight.timestamp() * 1000 + _to_time(time or 0, column)
{%- endif %}
{%- if python.reads(Reads::Date) || python.reads(Reads::Time) %}


def _to_time(value: object, column: str) -> float:
    """Milliseconds since midnight, or those of a duration."""
    text = str(value).strip().lower()
    if value is None or isinstance(value, _Real) or text in _MISSING_WORDS:
        return _to_number(value, column)
    if isinstance(value, timedelta):
        return value / timedelta(milliseconds=1)
    parts = fullmatch(r"(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?", text)
    if parts is None:
        raise _unreadable(value, column, "a time such as 09:30:00")
    hours, minutes, seconds = parts.groups("0")
    return 3600000 * int(hours) + 60000 * int(minutes) + float(f"{seconds}e3")
{%- endif %}
{%- if program.has_nominals() %}


_Category = _TypeVar("_Category", bound=Enum)


class _Categories(dict[object, "_Category | None"]):
    """The category that each value means, or None if the model knows none."""

    def __init__(self, column: str, members: list[_Category], synonyms: dict[object, int]) -> None:
        super().__init__({None: None, **{member.value: member for member in members}})
        self.column = column
        self.members: list[_Category | None] = [*members, None]
        self.indices: dict[_Category | None, float] = {member: index for index, member in enumerate(members)}
        self.indices[None] = nan
        self.by_synonym = {synonym: members[index] for synonym, index in synonyms.items()}
        self.by_lower_case = {member.value.strip().lower(): member for member in members}
        # Booleans and numbers are then found as quickly as text.
        self.update({synonym: member for synonym, member in self.by_synonym.items() if not isinstance(synonym, str)})

    def __missing__(self, value: object) -> _Category | None:
        text = str(value).strip()
        word = text.lower()
        is_text = isinstance(value, str)
        if text in self and (is_text or word not in _MISSING_WORDS):
            return self[text]
        if word in self.by_synonym:
            return self.by_synonym[word]
        if word in _MISSING_WORDS:
            return None
        if isinstance(value, Enum) or not (is_text or self.by_synonym):
            raise _unreadable(value, self.column, "one of its categories")
        try:
            return self.by_synonym.get(float({"false": "0", "true": "1"}.get(word, word)))
        except ValueError:
            if not is_text:
                raise _unreadable(value, self.column, "one of its categories") from None
        near = self.by_lower_case.get(word)
{%- if !program.merges_case %}
        if near is not None and near.value.strip() != text:
            raise _unreadable(value, self.column, f"the spelling {near.value!r}")
{%- endif %}
        return near
{%- if program.takes_any_names() %}


class _OpenCategories(_Categories[_Category]):
    """The same where the last category stands for every value that the model does not list."""

    def __init__(self, column: str, members: list[_Category], synonyms: dict[object, int]) -> None:
        super().__init__(column, members, synonyms)
        del self.by_lower_case[members[-1].value]

    def __missing__(self, value: object) -> _Category | None:
        found = super().__missing__(value)
        return self.members[-2] if found is None and str(value).strip().lower() not in _MISSING_WORDS else found
{%- endif %}
{%- if python.reads(Reads::Code) %}


class _Codes(_Categories[_Category]):
    """The same for a library's codes. The last category stands for every other code."""

    def __missing__(self, value: object) -> _Category | None:
        code = _to_number(value, self.column)
        other = len(self.members) - 2
        return None if code != code else self.members[int(code) if 0 <= code < other else other]
{%- endif %}

{% for line in python.category_tables() %}
{{ line }}
{%- endfor %}
{%- endif %}
{%- if !program.is_minimal %}


# Each tested column by the letters and digits of its name, in lower case.
_TESTED_COLUMNS: dict[str, str] = {{ "{" }}{{ python.tested_columns() }}}
_KNOWN_COLUMNS = frozenset(FEATURE_NAMES)


def _by_column(row: _Row) -> list[object]:
    """One value per feature. A misspelt key must not pass for a missing value."""
    values = dict(row)
    if not values.keys() >= _KNOWN_COLUMNS:
        for key in values.keys() - _KNOWN_COLUMNS:
            column = _TESTED_COLUMNS.get("".join(filter(str.isalnum, str(key).lower())))
            if column is None or column in values:
                continue
{%- if program.spaces_are_underscores %}
            # LightGBM writes an underscore for each space in a name.
            if str(key).replace(" ", "_") == column:
                values[column] = values[key]
                continue
{%- endif %}
            raise ValueError(f"the row has the key {key!r}, but the model's column is {column!r}")
        if values and _KNOWN_COLUMNS.isdisjoint(values):
            raise ValueError(f"the row has none of the model's columns, such as {FEATURE_NAMES[0]!r}")
    return [values.get(column) for column in FEATURE_NAMES]
{%- endif %}
