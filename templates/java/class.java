{{ text::header(program, "//") }}
{%- if limits::needs_new_javac(program) -%}
// An enum here is too long for javac 8. Compile it with javac 17 or later; --release 8 still works.
{% endif %}
{%- if let Some(package) = unit.options.package %}
package {{ package }};
{% endif %}
/** {{ self::javadoc(text::paragraph(program.functions[0].doc[0].as_str()).as_str()) }} */
public final class {{ unit.name }} {
{%- for (constant, value) in program.constants %}
{%- if let Some(doc) = constant.public_doc() %}
    /** {{ doc }} */
    public static final int {{ java.constant(**constant) }} = {{ value }};
{%- else %}
    private static final int {{ java.constant(**constant) }} = {{ value }};
{%- endif %}
{%- endfor %}
{%- if !program.is_minimal %}
    /** The table's name for each feature, in field order. */
    public static final java.util.List<String> FEATURE_NAMES =
        java.util.Collections.unmodifiableList(java.util.Arrays.asList({{ tables.feature_names }}));
{%- endif %}
{%- if !program.number.is_float() %}
    /** The value of a number that is missing. */
    public static final {{ java.number_type() }} MISSING = {{ syntax::boxed_name(*program.number) }}.MIN_VALUE;
{%- endif %}

    private {{ unit.name }}() {}
{% for function in public %}
{{ function }}
{%- endfor %}
{% include "java/types.java" %}
{% for function in private %}
{{ function }}
{%- endfor %}
{%- if !program.is_minimal %}
{%- let (numeric_slots, tested_categories) = java.tested_categories() %}
{%- if program.has(Routine::ClassifyCells) && !program.slots.is_empty() %}
{%- if java.reads_all_cells() %}
    /** A cell as a number: a category's index, NaN if it is missing, or -1 for a category that was never declared. */
    private static double readCell(Object[] cells, int column, int slot) {
        Object cell = cells[column];
{%- if !tested_categories.is_empty() %}
        if (cell != null{% if numeric_slots > 0 %} && slot >= {{ numeric_slots }}{% endif %}) {
            return indexOf(Tables.TESTED_CATEGORIES[slot{% if numeric_slots > 0 %} - {{ numeric_slots }}{% endif %}], cell);
        }
{%- endif %}
        return number(cell);
    }
{% endif %}
    static double number(Object cell) {
        return cell instanceof Double ? (Double) cell : otherNumber(cell);
    }

    /** Apart, so that the usual case is small enough to inline at every test. */
    private static double otherNumber(Object cell) {
        return cell == null ? Double.NaN : ((Number) cell).doubleValue();
    }
{% endif %}
{%- if java.names.enums().next().is_some() %}
    /** The place of the value that is spelt so, or -1. */
    static int indexOf(Object[] values, Object text) {
        for (int index = 0; index < values.length; index++) {
            if (values[index].toString().equals(text)) {
                return index;
            }
        }
        return -1;
    }

    private static <T> T require(T[] values, String text) {
        int index = indexOf(values, text);
        if (index < 0) {
            throw new IllegalArgumentException("unknown value: " + text);
        }
        return values[index];
    }
{% endif %}
{%- if program.has_nominals() %}
    private static <T> T categoryAt(T[] values, int index) {
        return index < values.length ? values[index] : null;
    }
{% endif %}
{%- endif %}
{%- for part in parts %}
    private static final class Part{{ loop.index }} {
{%- for function in part %}
{{ function }}
{%- endfor -%}
{{ "    }" }}
{% endfor %}
{%- if !tables.arrays.is_empty() %}
    /** The model as arrays, which are made when they are first needed. */
    private static final class Tables {
{%- for array in tables.arrays %}
        {{ array }}
{%- endfor %}
{%- if program.has(Routine::TestsUndeclared) %}
        /** The categories of each tested feature that has them. */
        private static final Enum<?>[][] TESTED_CATEGORIES = {{ "{" }}{{ text::list(java.tested_categories().1.clone(), "        ") }}};
{%- endif %}
{%- for (item_type, parser) in tables.parsers %}

        /** Array literals this long would overflow the class's initialiser. */
        private static {{ item_type }}[] {{ item_type }}s(String... text) {
            java.util.StringTokenizer words = new java.util.StringTokenizer(String.join("", text));
            {{ item_type }}[] items = new {{ item_type }}[words.countTokens()];
            for (int at = 0; at < items.length; at++) {
                items[at] = {{ parser }}(words.nextToken());
            }
            return items;
        }
{%- endfor %}
    }
{% endif -%}
}
