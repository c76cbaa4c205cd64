{%- for line in program.header %}{% if !loop.first %}
{% endif %}// {{ line }}
{%- endfor %}
{%- if let Some(package) = package %}

package {{ package }};
{%- endif %}

/** A decision tree. {{ java.class_doc() }} */
public final class {{ name }} {
    /** The number of fields in {@link Features}. */
    public static final int FEATURE_COUNT = {{ program.fields.len() }};
    /** The number of constants of {@link Label}. */
    public static final int LABEL_COUNT = {{ java.label.constants.len() }};
{%- if program.is_integer() %}
    /** The value of a number that is missing. */
    public static final {{ java.number() }} MISSING = {{ java.boxed_number() }}.MIN_VALUE;
{%- endif %}

    private {{ name }}() {}

    /**
     * {{ java.class_doc() }}
     * {{ program.missing_rule() }}
     */
    public static Label classify(Features x) {
{%- if let Some((_, body)) = parts[0].first() %}
{{ body }}
{%- else %}
        return Tables.walk(x);
{%- endif %}
    }

    /** The probability of each {@link Label}, by its ordinal. */
    public static double[] probabilities(Features x) {
        return Tables.probabilities(x{% if program.laplace %}, 1{% endif %});
    }

    /**
     * For callers of a class from Weka's {@code toSource}. The row has a slot for each column of the
     * table: a String for a label, any Number, or null for missing. Returns the label's index, or
     * NaN where the row's path tests a label that was never declared.
     */
    public static double classify(Object[] row) {
        Features x = new Features();
{%- for line in from_objects.lines %}
        {{ line }}
{%- endfor %}
{%- if program.tables.tests_labels() %}
        if (Tables.testsUndeclared(row, Tables.tested(x), 0)) {
            return Double.NaN;
        }
{%- endif %}
        return classify(x).ordinal();
    }
{%- if program.has_batch %}

    /** Sets each label to what {@link #classify(Features)} gives for its row, but faster. */
    public static void classifyBatch(Features[] rows, Label[] labels) {
        if (rows.length != labels.length) {
            throw new IllegalArgumentException("rows and labels differ in length");
        }
{%- if program.has_splits() %}
        Tables.classifyBatch(rows, labels);
{%- else %}
        for (int row = 0; row < rows.length; row++) {
            labels[row] = classify(rows[row]);
        }
{%- endif %}
    }
{%- endif %}
{%- if let Some(rows) = program.self_test %}

    /** Checks {@link #classify(Features)} against the model's answers: 0, or the first row that differs, from 1. */
    public static int selfTest() {
        for (int row = 0; row < {{ rows.count }}; row++) {
            if (classify(Tables.testRow(row)).ordinal() != Tables.TEST_LABEL[row]) {
                return row + 1;
            }
        }
        return 0;
    }
{%- endif %}

{% include "java/types.java" %}
{%- for (function, body) in self.later_functions() %}

    static Label subtree{{ function }}(Features x) {
{{ body }}
    }
{%- endfor %}
{%- for part in parts.iter().skip(1) %}

    private static final class Part{{ loop.index }} {
{%- for (function, body) in part %}
{%- if !loop.first %}
{% endif %}
        static Label subtree{{ function }}(Features x) {
{{ body }}
        }
{%- endfor %}
    }
{%- endfor %}
{%- if program.classify_blends() %}

    /** The first label, unless a later one is clearly more probable. */
    static Label mostProbable(Features x) {
        double[] sums = Tables.probabilities(x{% if program.laplace %}, 0{% endif %});
        int best = 0;
        for (int label = 1; label < LABEL_COUNT; label++) {
            if (sums[label] - sums[best] > 1e-6) {
                best = label;
            }
        }
        return Label.all[best];
    }
{%- endif %}
{%- for (signature, lines) in from_objects.methods %}

    private static void {{ signature }} {
{%- for line in lines %}
        {{ line }}
{%- endfor %}
    }
{%- endfor %}
{%- if program.tables.tests_numbers() %}

    private static double number(Object cell) {
        return cell == null ? Double.NaN : ((Number) cell).doubleValue();
    }
{%- endif %}

    static <T> T find(T[] labels, Object text) {
        for (T label : labels) {
            if (label.toString().equals(text)) {
                return label;
            }
        }
        return null;
    }

    static <T> T require(T[] labels, String text) {
        T label = find(labels, text);
        if (label == null) {
            throw new IllegalArgumentException("unknown label: " + text);
        }
        return label;
    }
{%- if program.has_nominals() %}

    static <T> T labelAt(T[] labels, double index) {
        return index >= 0 && index < labels.length && index == (int) index ? labels[(int) index] : null;
    }
{%- endif %}
{%- if program.is_integer() && program.has_numbers() %}

    /** The nearest integer, saturating short of {@link #MISSING}. */
    static {{ java.number() }} rounded(double value) {
        long nearest = Math.min(Math.round(Math.abs(value)), {{ java.boxed_number() }}.MAX_VALUE);
        return Double.isNaN(value) ? MISSING : ({{ java.number() }}) (value < 0 ? -nearest : nearest);
    }
{%- endif %}

{% include "java/tables.java" %}
}
