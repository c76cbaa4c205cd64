{{ functions[0] }}
// Features is what the model decides on.{% if !program.is_minimal %} Start from MissingFeatures, since zeros are values.{% endif %}
type Features struct {
{%- for field in go.names.fields %}
	// {{ field.name }} is the column {{ self::godoc(field.doc.as_str()) }}.
	{{ field.name }} {% if let Some(enumeration) = field.categories %}{{ enumeration.name }}{% else %}{{ go.number_type() }}{% endif %}
{%- endfor %}
}
{%- if !program.is_minimal %}

// MissingFeatures has every feature missing, to fill in.
func MissingFeatures() (x Features) {
{%- for field in go.names.fields %}
	x.{{ field.name }} = {% if let Some(enumeration) = field.categories %}{{ enumeration.members[enumeration.texts.len()] }}{% else %}{{ go.missing() }}{% endif %}
{%- endfor %}
	return x
}

// FeatureNames has the table's name for each feature, in field order.
var FeatureNames = [FeatureCount]string{{ "{" }}{{ self::strings(program.feature_names()) }}}
{%- endif %}
{%- if !program.number.is_float() %}

// Missing is the value of a number that is missing.
const Missing = -{{ program.number.largest() + 1.0 }}
{%- endif %}
{%- for (constant, value) in program.constants %}
{%- let name = go.constant(**constant) %}

{% if let Some(doc) = constant.public_doc() %}// {{ self::named_doc(format!("{name} is").as_str(), doc) }}
{% endif %}const {{ name }} = {{ value }}
{%- endfor %}
{%- for enumeration in go.names.enums() %}

// {{ self::named_doc(format!("{} is one of", enumeration.name).as_str(), enumeration.doc.as_str()) }}
type {{ enumeration.name }} int32

// The values of {{ enumeration.name }}.
const (
{%- for member in enumeration.members %}
	{{ member }}{% if loop.first %} {{ enumeration.name }} = iota{% endif %}
{%- endfor %}
)
{%- if !program.is_minimal %}

var textsOf{{ enumeration.name }} = []string{{ "{" }}{{ self::strings(enumeration.texts.iter()) }}}

// String gives the value as the table spells it.
func (value {{ enumeration.name }}) String() string {
	return textAt(textsOf{{ enumeration.name }}, int(value))
}

// {{ go.parsers[loop.index0] }} gives the value that the table spells so, and whether there is one.
{%- if enumeration.takes_any_name %}
// Any other text gives the last value, unless it is empty.
{%- endif %}
func {{ go.parsers[loop.index0] }}(text string) ({{ enumeration.name }}, bool) {
{%- if !enumeration.aliases.is_empty() %}
	switch text {
{%- for (alias, index) in enumeration.aliases %}
	case "{{ alias }}":
		return {{ enumeration.members[*index] }}, true
{%- endfor %}
	}
{%- endif %}
	at := placeOf(textsOf{{ enumeration.name }}, text)
{%- if enumeration.takes_any_name %}
	if at == len(textsOf{{ enumeration.name }}) && text != "" {
		return {{ enumeration.members[enumeration.texts.len() - 1] }}, true
	}
{%- endif %}
	return {{ enumeration.name }}(at), at < len(textsOf{{ enumeration.name }})
}
{%- endif %}
{%- endfor %}
{% for function in functions.iter().skip(1) %}
{{ function }}
{%- endfor %}
{%- if !program.is_minimal && go.names.enums().next().is_some() %}
func textAt(texts []string, at int) string {
	if uint(at) < uint(len(texts)) {
		return texts[at]
	}
	return "?"
}

func placeOf(texts []string, text string) (at int) {
	for at < len(texts) && texts[at] != text {
		at++
	}
	return at
}
{% endif %}
{%- if program.indexes_categories() %}
func categoryIndex(category, count int) {{ go.number_type() }} {
	if uint(category) < uint(count) {
		return {{ go.number_type() }}(category)
	}
	return {{ go.missing() }}
}
{% endif %}
{%- if go.counts_truths() %}
func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
{% endif %}
{%- if go.packs_tables() %}
// parsed reads a table from text, since a literal this long would take the compiler gigabytes.
func parsed[T uint8 | uint16 | uint32 | int8 | int16 | int32 | float32 | float64](bits int, text string) (items []T) {
	for _, word := range strings.Fields(text) {
		item, _ := strconv.ParseFloat(word, bits)
		items = append(items, T(item))
	}
	return items
}
{% endif %}
{%- for array in program.arrays %}
{{ go.table(array) }}
{% endfor %}
