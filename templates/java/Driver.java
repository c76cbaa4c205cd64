{%- let rule = unit.name.as_str() -%}
{%- decl decide %}{% if program.predicts_value() %}{% let decide = "predict" %}{% else %}{% let decide = "classify" %}{% endif -%}
{%- decl answer %}{% if program.predicts_value() %}{% let answer = "double".to_owned() %}{% else %}{% let answer = format!("{rule}.Label") %}{% endif -%}
{%- decl as_number %}{% if program.predicts_value() %}{% let as_number = "" %}{% else %}{% let as_number = ".ordinal()" %}{% endif -%}
{%- if let Some(package) = unit.options.package %}package {{ package }};
{% endif -%}
public final class TreegenDriver {
    private static final java.io.DataInputStream IN = new java.io.DataInputStream(new java.io.BufferedInputStream(System.in));

    private static double next() throws java.io.IOException {
        long bits = IN.readLong();
        return Double.longBitsToDouble(java.nio.ByteOrder.nativeOrder() == java.nio.ByteOrder.BIG_ENDIAN ? bits : Long.reverseBytes(bits));
    }

    private static {{ rule }}.Features load(double[] row) {
{%- if program.is_minimal %}
        {{ rule }}.Features x = new {{ rule }}.Features();
{%- for field in names.fields %}
{%- if let Some(enumeration) = field.categories %}
        x.{{ field.name }} = java.util.Arrays.copyOf({{ rule }}.{{ enumeration.name }}.values(), {{ enumeration.members.len() + 1 }})[(int) row[{{ loop.index0 }}]];
{%- else %}
        x.{{ field.name }} = {% if program.number != crate::lower::Scalar::F64 %}({{ syntax::scalar_name(*program.number) }}) {% endif %}row[{{ loop.index0 }}];
{%- endif %}
{%- endfor %}
        return x;
{%- else %}
        return {{ rule }}.Features.fromRow(row);
{%- endif %}
    }

    public static void main(String[] arguments) throws java.io.IOException {
        int rowsLeft = (int) next();
        int[] tested = new int[(int) next()];
        for (int slot = 0; slot < tested.length; slot++) tested[slot] = (int) next();
        java.io.PrintWriter printer = new java.io.PrintWriter(new java.io.OutputStreamWriter(System.out, "UTF-8"));
        double[] values = new double[{{ program.fields.len() }}];
        while (rowsLeft > 0) {
            {{ rule }}.Features[] chunk = new {{ rule }}.Features[Math.min(rowsLeft, 1000)];
            {{ answer }}[] answers = new {{ answer }}[chunk.length];
            for (int at = 0; at < chunk.length; at++) {
                for (int feature : tested) values[feature] = next();
                chunk[at] = load(values);
{%- if program.has_batch() %}
{%- else if program.is_minimal || program.predicts_value() %}
                answers[at] = {{ rule }}.{{ decide }}(chunk[at]);
{%- else %}
                answers[at] = {{ rule }}.Label.parse({{ rule }}.classify(chunk[at]).toString());
{%- endif %}
            }
            rowsLeft -= chunk.length;
{%- if program.has_batch() %}
            {{ rule }}.{{ decide }}Batch(chunk, answers);
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
            double[] shares = new double[chunk.length * {{ rule }}.LABEL_COUNT];
            {{ rule }}.probabilitiesBatch(chunk, shares);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
            double[] shap = new double[chunk.length * {{ rule }}.SHAP_COUNT];
            {{ rule }}.shapValuesBatch(chunk, shap);
{%- endif %}
            for (int at = 0; at < chunk.length; at++) {
                printer.print({{ rule }}.{{ decide }}(chunk[at]){{ as_number }} + " " + answers[at]{{ as_number }});
{%- if program.has(Routine::Probabilities) %}
                for (double share : {{ rule }}.probabilities(chunk[at])) printer.print(" " + share);
{%- endif %}
{%- if program.has(Routine::Scores) %}
                for (double score : {{ rule }}.scores(chunk[at])) printer.print(" " + score);
{%- endif %}
{%- if program.has(Routine::ShapValues) %}
                for (double value : {{ rule }}.shapValues(chunk[at])) printer.print(" " + value);
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
                for (int item = 0; item < {{ rule }}.LABEL_COUNT; item++) printer.print(" " + shares[at * {{ rule }}.LABEL_COUNT + item]);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
                for (int item = 0; item < {{ rule }}.SHAP_COUNT; item++) printer.print(" " + shap[at * {{ rule }}.SHAP_COUNT + item]);
{%- endif %}
{%- if program.explains() %}
                printer.print("\t" + {{ rule }}.explain(chunk[at]));
{%- endif %}
                printer.println();
            }
        }
        printer.println({% if program.has(Routine::SelfTest) %}{{ rule }}.selfTest(){% else %}0{% endif %});
        printer.flush();
    }
}
