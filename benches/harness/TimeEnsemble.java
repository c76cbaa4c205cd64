/** Times one contender on an ensemble, as TimeCode does, and prints how many of its labels were wrong. */
public class TimeEnsemble {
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
        Rounds.read(VALUES);
        for (int row = 0; row < ROWS; row++) FEATURES[row] = Rule.Features.fromRow(VALUES[row]);

        double best = Rounds.best(ROUNDS, () -> round(arguments[0]));
        int wrong = 0;
        for (int row = 0; row < ROWS; row++) wrong += LABELS[row] == likeliest(Model.score(VALUES[row])) ? 0 : 1;
        System.out.println(arguments[0] + " " + best / ROWS + " " + wrong);
    }
}
