{{ text::header(program, "#") -}}
{{ self::docstring(text::paragraph(program.functions[0].doc[0].as_str()).as_str()) }}
{% for import in imports %}
{{ import }}
{%- endfor %}
{%- for (constant, value) in program.constants %}
{%- if loop.first %}
{% endif %}
{{ python.constant(**constant) }} = {{ value }}
{%- endfor %}
{%- if !program.is_minimal %}
FEATURE_NAMES = [{{ literals::strings(program.feature_names(), "", literals::unicode_string) }}]
{%- endif %}
{%- if let Some(numbers) = python.label_numbers() %}

_NUMBER_OF_LABEL: dict[str, int] = {{ "{" }}{{ numbers }}}
{%- endif %}
{%- for enumeration in python.names.enums() %}


class {{ enumeration.name }}(str, Enum):
    {{ self::docstring(enumeration.doc.as_str()) }}
{% for member in enumeration.members %}
    {{ member }} = {{ literals::unicode_string(enumeration.texts[loop.index0].as_str()) }}
{%- endfor %}
{%- if enumeration.name == "Label" && python.label_numbers().is_some() %}

    # A label such as "0" or "False" also behaves as the number that it means.
    def __eq__(self, other: object) -> bool:
        return _NUMBER_OF_LABEL.get(self.value) == other if isinstance(other, _Real) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return _NUMBER_OF_LABEL.get(self.value) != 0
{%- endif %}
{%- endfor %}


_Value = object
{%- if !program.is_minimal %}
_Row = _Mapping[str, object]
{%- endif %}


@dataclass(slots=True, init=False)
class Features:
    """What the model decides on. A value that is left out, None, NaN or empty is missing."""
{% for field in python.names.fields %}
    {{ field.name }}: {% if let Some(enumeration) = field.categories %}{{ enumeration.name }} | None = None{% else %}float = nan{% endif %}
    {%- if field.needs_doc %}  # {{ field.doc }}{% endif %}
{%- endfor %}

    def __init__(
        self,
{%- for field in python.names.fields %}
        {{ field.name }}: _Value = {% if field.categories.is_some() %}None{% else %}nan{% endif %},
{%- endfor %}
    ) -> None:
{%- for field in python.names.fields %}
        self.{{ field.name }} = {{ python.conversion(*loop.index0) }}
{%- endfor %}
{%- if !program.is_minimal %}

    @staticmethod
    def from_dict(row: _Row) -> "Features":
        """From values by the table's own names for its columns. Other keys are passed over."""
        return Features(*_by_column(row))
{%- endif %}
{% for function in from_row %}
{{ function }}
{%- endfor %}
{%- for function in functions %}

{{ function }}
{%- endfor %}
{{- python.readers() }}

{% if let Some(enumeration) = python.names.label %}
{%- for member in enumeration.members %}
_LABEL_{{ member }} = Label.{{ member }}
{%- endfor %}
{%- if program.looks_up_labels() || program.has(Routine::SelfTest) %}
_LABELS = list(Label)
{%- endif %}
{%- endif %}
{%- for array in program.arrays %}
{{ python.table(array) }}
{%- endfor %}
