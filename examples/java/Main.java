public class Main {
    public static void main(String[] arguments) {
        BallBounceRule.Features ball = new BallBounceRule.Features();
        ball.rubber = BallBounceRule.Rubber.NO;
        System.out.println("Bounces: " + BallBounceRule.classify(ball));

        // The call of a class from Weka's toSource still works.
        double index = BallBounceRule.classify(new Object[] {"small", "Blue", "Light", "Yes"});
        System.out.println("Label index: " + index);
    }
}
