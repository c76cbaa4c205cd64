import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;

/** What the harnesses of generated Java share: the rows, and the clock. */
final class Rounds {
    interface Round {
        void run() throws Exception;
    }

    static void read(double[][] rows) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream("rows.bin")))) {
            for (double[] row : rows) for (int at = 0; at < row.length; at++) row[at] = in.readDouble();
        }
    }

    /** The nanoseconds of the quickest round. */
    static double best(int rounds, Round round) throws Exception {
        long best = Long.MAX_VALUE;
        for (int done = 0; done < rounds; done++) {
            long start = System.nanoTime();
            round.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best;
    }
}
