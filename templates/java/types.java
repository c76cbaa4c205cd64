    /** What the tree decides on. Every field starts out missing. */
    public static final class Features {
{%- for (doc, declaration) in java.field_declarations(clear.methods.is_empty()) %}
{%- if let Some(doc) = doc %}
        /** {{ doc }} */
{%- endif %}
        public {{ declaration }};
{%- endfor %}
{%- if !clear.methods.is_empty() %}

        public Features() {
            Features x = this;
{%- for line in clear.lines %}
            {{ line }}
{%- endfor %}
        }
{%- endif %}

        /** From values in field order: a number in the table's units, a label's index, or NaN. */
        public static Features fromRow(double[] row) {
            if (row.length != FEATURE_COUNT) {
                throw new IllegalArgumentException("expected " + FEATURE_COUNT + " values, not " + row.length);
            }
            Features x = new Features();
{%- for line in from_row.lines %}
            {{ line }}
{%- endfor %}
            return x;
        }
{%- for (signature, lines) in clear.methods.iter().chain(from_row.methods.iter()) %}

        private static void {{ signature }} {
{%- for line in lines %}
            {{ line }}
{%- endfor %}
        }
{%- endfor %}
    }
{%- for labels in java.all_enums() %}

    /** {{ labels.doc }} */
    public enum {{ labels.name }} {
{%- for (constant, text) in labels.constants %}
        {{ constant }}({{ text }}){% if loop.last %};{% else %},{% endif %}
{%- else %}
        ;
{%- endfor %}

        static final {{ labels.name }}[] all = values();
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
    }
{%- endfor %}
