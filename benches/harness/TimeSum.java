import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;

/** Times one contender on a sum of trees, as TimeCode does, and prints how many of its labels were wrong. */
public class TimeSum {
    static final int ROWS = 20_000, ROUNDS = 20;
    static final double[][] VALUES = new double[ROWS][Rule.FEATURE_COUNT];
    static final Rule.Features[] FEATURES = new Rule.Features[ROWS];
    static final Rule.Label[] LABELS = new Rule.Label[ROWS], ALL = Rule.Label.values();

    static Rule.Label likeliest(double[] shares) {
        int best = 0;
        for (int label = 1; label < shares.length; label++) best = shares[label] > shares[best] ? label : best;
        return ALL[best];
    }

    static void round(String contender) {
        if (contender.equals("one")) {
            for (int row = 0; row < ROWS; row++) LABELS[row] = likeliest(Rule.probabilities(FEATURES[row]));
        } else if (contender.equals("batch")) {
            Rule.classifyBatch(FEATURES, LABELS);
        } else {
            for (int row = 0; row < ROWS; row++) LABELS[row] = likeliest(Model.score(VALUES[row]));
        }
    }

    public static void main(String[] arguments) throws Exception {
        DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream("rows.bin")));
        for (double[] row : VALUES) for (int at = 0; at < row.length; at++) row[at] = in.readDouble();
        for (int row = 0; row < ROWS; row++) FEATURES[row] = Rule.Features.fromRow(VALUES[row]);

        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            round(arguments[0]);
            best = Math.min(best, System.nanoTime() - start);
        }
        int wrong = 0;
        for (int row = 0; row < ROWS; row++) wrong += LABELS[row] == likeliest(Model.score(VALUES[row])) ? 0 : 1;
        System.out.println(arguments[0] + " " + (double) best / ROWS + " " + wrong);
    }
}
