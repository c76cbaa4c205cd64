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
{%- for labels in python.names.enums() %}


class {{ labels.name }}(Enum):
    {{ self::docstring(labels.doc.as_str()) }}
{% for member in labels.members %}
    {{ member }} = {{ literals::unicode_string(labels.texts[loop.index0].as_str()) }}
{%- endfor %}
{%- endfor %}


@dataclass(slots=True)
class Features:
    """What the model decides on. Every field starts out missing."""
{% for field in python.names.fields %}
    {{ field.name }}: {% if let Some(labels) = field.labels %}{{ labels.name }} | None = None{% else %}float = nan{% endif %}
    {%- if field.needs_doc %}  # {{ field.doc }}{% endif %}
{%- endfor %}
{% for function in from_row %}
{{ function }}
{%- endfor %}
{%- for function in functions %}

{{ function }}
{%- endfor %}
{% if let Some(labels) = python.names.label %}
{%- for member in labels.members %}
_LABEL_{{ member }} = Label.{{ member }}
{%- endfor %}
{%- if program.looks_up_labels() || program.has(Routine::SelfTest) %}
_ALL_Label = list(Label)
{%- endif %}
{%- endif %}
{%- if program.has_nominals() && (!program.is_minimal || program.has(Routine::Tested)) %}
_INDEX: dict[Enum | None, float] = {}
{%- for field in python.names.fields %}
{%- if let Some(labels) = field.labels %}
_INDEX.update((label, index) for index, label in enumerate({{ labels.name }}))
_ALL_{{ labels.name }}: list[{{ labels.name }} | None] = [*{{ labels.name }}, None]
{%- endif %}
{%- endfor %}
{%- endif %}
{%- for array in program.arrays %}
{{ python.table(array) }}
{%- endfor %}
