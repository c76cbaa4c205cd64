import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the fewest seconds that J48 takes to train on a table that is already in memory. */
public class TimeWeka {
    public static void main(String[] arguments) throws Exception {
        Instances table = new Instances(new java.io.BufferedReader(new java.io.FileReader(arguments[0])));
        table.setClassIndex(table.numAttributes() - 1);
        J48 tree = new J48();
        if (arguments.length > 1) tree.setMinNumObj(Integer.parseInt(arguments[1]));
        double seconds = Double.POSITIVE_INFINITY;
        for (int run = 0; run < Integer.getInteger("runs", 1); run++) {
            long start = System.nanoTime();
            tree.buildClassifier(table);
            seconds = Math.min(seconds, (System.nanoTime() - start) / 1e9);
        }
        // With a least number of rows a leaf, it prints the tree as source in place of the time.
        System.out.println(arguments.length > 1 ? tree.toSource("WekaRule") : seconds);
    }
}
