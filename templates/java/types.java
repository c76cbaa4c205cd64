    /** What the model decides on. Every field starts out missing. */
    public static final class Features {
{%- let sets_each_field = !program.has(Routine::Clear) %}
{%- for field in java.names.fields %}
{%- if field.needs_doc %}
        /** {{ self::javadoc(field.doc.as_str()) }} */
{%- endif %}
{%- if let Some(enumeration) = field.categories %}
        public {{ enumeration.name }} {{ field.name }};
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
{%- for enumeration in java.names.enums() %}

    /** {{ self::javadoc(enumeration.doc.as_str()) }} */
    public enum {{ enumeration.name }} {
{%- for member in enumeration.members %}
        {{ member }}{% if !program.is_minimal %}({{ literals::java_string(enumeration.texts[loop.index0].as_str()) }}){% endif %}{% if loop.last %};{% else %},{% endif %}
{%- else %}
        ;
{%- endfor %}
{%- if !program.is_minimal || (enumeration.name == "Label" && program.looks_up_labels()) %}

        private static final {{ enumeration.name }}[] all = values();
{%- endif %}
{%- if !program.is_minimal %}
        private final String text;

        {{ enumeration.name }}(String text) {
            this.text = text;
        }
{% if enumeration.takes_any_name %}
        /** The value that the table spells so, or the last for any other text. Null and empty text give null. */
        public static {{ enumeration.name }} parse(String text) {
{%- if !enumeration.aliases.is_empty() %}
            switch (String.valueOf(text)) {
{%- for (alias, index) in enumeration.aliases %}
                case "{{ alias }}": return {{ enumeration.members[*index] }};
{%- endfor %}
                default: break;
            }
{%- endif %}
            int index = indexOf(all, text);
            return index >= 0 ? all[index] : text == null || text.isEmpty() ? null : all[all.length - 1];
        }
{%- else %}
        /** The value that the table spells so; throws IllegalArgumentException for any other text. */
        public static {{ enumeration.name }} parse(String text) {
            return require(all, text);
        }
{%- endif %}

        @Override
        public String toString() {
            return text;
        }
{%- endif %}
    }
{%- endfor %}
