fn main() -> treegen_build::Result<()> {
    treegen_build::Builder::new("../iris.arff").table("../weather.arff").confidence(0.1).compile()
}
