    /** What the model decides on. Every field starts out missing. */
    public static final class Features {
{%- let sets_each_field = !program.has(Routine::Clear) %}
{%- for field in java.names.fields %}
{%- if field.needs_doc %}
        /** {{ self::javadoc(field.doc.as_str()) }} */
{%- endif %}
{%- if let Some(labels) = field.labels %}
        public {{ labels.name }} {{ field.name }};
{%- else %}
        public {{ java.number_type() }} {{ field.name }}{% if sets_each_field %} = {{ java.missing() }}{% endif %};
{%- endif %}
{%- endfor %}
{%- if !sets_each_field %}

        public Features() {
            setAllMissing(this);
        }
{%- endif %}
{% for function in from_row %}
{{ function }}
{%- endfor -%}
{{ "    }" }}
{%- for labels in java.names.enums() %}

    /** {{ self::javadoc(labels.doc.as_str()) }} */
    public enum {{ labels.name }} {
{%- for member in labels.members %}
        {{ member }}{% if !program.is_minimal %}({{ literals::java_string(labels.texts[loop.index0].as_str()) }}){% endif %}{% if loop.last %};{% else %},{% endif %}
{%- else %}
        ;
{%- endfor %}
{%- if !program.is_minimal || (labels.name == "Label" && program.looks_up_labels()) %}

        private static final {{ labels.name }}[] all = values();
{%- endif %}
{%- if !program.is_minimal %}
        private final String text;

        {{ labels.name }}(String text) {
            this.text = text;
        }

        /** The label that the table spells so; throws IllegalArgumentException for any other text. */
        public static {{ labels.name }} parse(String text) {
            return require(all, text);
        }

        @Override
        public String toString() {
            return text;
        }
{%- endif %}
    }
{%- endfor %}
