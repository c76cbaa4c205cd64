import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;

/** Times one contender on rows that are already in its own input type: the best round after warm-up. */
public class TimeCode {
    static final int ROWS = 200_000, ROUNDS = 150;
    static final Rule.Features[] FEATURES = new Rule.Features[ROWS];
    static final Object[][] OBJECTS = new Object[ROWS][];
    static final Rule.Label[] BATCH = new Rule.Label[ROWS];
    static final int[] LABELS = new int[ROWS];

    static void round(String contender) throws Exception {
        if (contender.equals("one")) {
            for (int row = 0; row < ROWS; row++) LABELS[row] = Rule.classify(FEATURES[row]).ordinal();
        } else if (contender.equals("batch")) {
            Rule.classifyBatch(FEATURES, BATCH);
            for (int row = 0; row < ROWS; row++) LABELS[row] = BATCH[row].ordinal();
        } else if (contender.equals("objects")) {
            for (int row = 0; row < ROWS; row++) LABELS[row] = (int) Rule.classify(OBJECTS[row]);
        } else {
            for (int row = 0; row < ROWS; row++) LABELS[row] = (int) WekaRule.classify(OBJECTS[row]);
        }
    }

    public static void main(String[] arguments) throws Exception {
        DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream("rows.bin")));
        double[][] values = new double[ROWS][Rule.FEATURE_COUNT];
        for (double[] row : values) for (int at = 0; at < row.length; at++) row[at] = in.readDouble();
        for (int row = 0; row < ROWS; row++) FEATURES[row] = Rule.Features.fromRow(values[row]);
        for (int row = 0; row < ROWS; row++) OBJECTS[row] = java.util.Arrays.stream(values[row]).boxed().toArray();
        System.gc();

        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            round(arguments[0]);
            best = Math.min(best, System.nanoTime() - start);
        }
        int wrong = 0;
        for (int row = 0; row < ROWS; row++) wrong += LABELS[row] == (int) WekaRule.classify(OBJECTS[row]) ? 0 : 1;
        System.out.println(arguments[0] + " " + (double) best / ROWS + " " + wrong);
    }
}
