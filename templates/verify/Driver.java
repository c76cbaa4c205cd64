{%- let rule = subject.name.as_str() -%}
{%- if let Some(package) = subject.package %}package {{ package }};
{% endif -%}
public final class TreegenDriver {
    private static final java.io.DataInputStream IN = new java.io.DataInputStream(new java.io.BufferedInputStream(System.in));

    private static double next() throws java.io.IOException {
        long bits = IN.readLong();
        return Double.longBitsToDouble(java.nio.ByteOrder.nativeOrder() == java.nio.ByteOrder.BIG_ENDIAN ? bits : Long.reverseBytes(bits));
    }

    public static void main(String[] arguments) throws java.io.IOException {
        int rowsLeft = (int) next();
        int[] tested = new int[(int) next()];
        for (int slot = 0; slot < tested.length; slot++) tested[slot] = (int) next();
        java.io.PrintWriter printer = new java.io.PrintWriter(System.out);
        double[] values = new double[{{ rule }}.FEATURE_COUNT];
        while (rowsLeft > 0) {
            {{ rule }}.Features[] chunk = new {{ rule }}.Features[Math.min(rowsLeft, 1000)];
            {{ rule }}.Label[] answers = new {{ rule }}.Label[chunk.length];
            for (int at = 0; at < chunk.length; at++) {
                for (int feature : tested) values[feature] = next();
                chunk[at] = {{ rule }}.Features.fromRow(values);
                answers[at] = {{ rule }}.Label.parse({{ rule }}.classify(chunk[at]).toString());
            }
            rowsLeft -= chunk.length;
{%- if subject.has_batch %}
            java.util.Arrays.fill(answers, null);
            {{ rule }}.classifyBatch(chunk, answers);
{%- endif %}
            for (int at = 0; at < chunk.length; at++) {
                printer.print({{ rule }}.classify(chunk[at]).ordinal() + " " + answers[at].ordinal() + " |");
                for (double share : {{ rule }}.probabilities(chunk[at])) printer.print(" " + share);
                printer.println();
            }
        }
        printer.println({% if subject.has_self_test %}{{ rule }}.selfTest(){% else %}0{% endif %});
        printer.flush();
    }
}
