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
        double[][] values = new double[ROWS][Rule.FEATURE_COUNT];
        Rounds.read(values);
        for (int row = 0; row < ROWS; row++) FEATURES[row] = Rule.Features.fromRow(values[row]);
        for (int row = 0; row < ROWS; row++) OBJECTS[row] = java.util.Arrays.stream(values[row]).boxed().toArray();
        System.gc();

        double best = Rounds.best(ROUNDS, () -> round(arguments[0]));
        int wrong = 0;
        for (int row = 0; row < ROWS; row++) wrong += LABELS[row] == (int) WekaRule.classify(OBJECTS[row]) ? 0 : 1;
        System.out.println(arguments[0] + " " + best / ROWS + " " + wrong);
    }
}
