//! Models that are learned while this crate compiles, one from XGBoost, and a scikit-learn pipeline.

treegen_macros::include_tree!("../ball.arff");
treegen_macros::include_tree!("../staff.csv", name = rank, vis = pub, target = "status", min_leaf = 1);
treegen_macros::include_tree!("../iris-xgboost.json", name = iris, vis = pub, labels = "setosa,versicolor,virginica");
treegen_macros::include_tree!("../pumps-pipeline.joblib", name = pump, vis = pub);
treegen_macros::include_tree!("../iris.arff", name = boosted, vis = pub, algorithm = boost, trees = 20);
treegen_macros::include_tree!("../iris.arff", name = tiny, vis = pub, max_bytes = 400);

/// Whether a ball will bounce, given what is known of it.
pub fn bounces(is_rubber: Option<bool>) -> bool {
    let rubber = is_rubber.map(|is_rubber| if is_rubber { ball::Rubber::Yes } else { ball::Rubber::No });
    ball::classify(&ball::Features { rubber, ..Default::default() }) == ball::Label::Yes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rubber_is_likely_to_bounce() {
        assert_eq!([Some(true), Some(false), None].map(bounces), [true, false, false]);
    }

    #[test]
    fn wide_petals_are_virginica() {
        let flower = iris::Features { petallength: 5.8, petalwidth: 2.2, ..Default::default() };
        assert_eq!(iris::classify(&flower), iris::Label::Virginica);
    }

    #[test]
    fn a_pipeline_takes_an_unseen_casing_and_a_missing_temperature() {
        let reading = pump::Features { casing: "titanium".parse().ok(), vibration: 6.1, ..Default::default() };
        assert_eq!(reading.casing, Some(pump::Casing::Other));
        // This is scikit-learn's own answer.
        assert!((pump::probabilities(&reading)[0] - 0.537_102_56).abs() < 1e-8);
    }

    #[test]
    fn boosted_and_packed_models_know_a_setosa() {
        let row = [5.1, 3.5, 1.4, 0.2];
        assert_eq!(boosted::classify(&boosted::Features::from_row(&row)), boosted::Label::IrisSetosa);
        assert_eq!(tiny::classify(&tiny::Features::from_row(&row)), tiny::Label::IrisSetosa);
    }

    #[test]
    fn the_oldest_are_senior() {
        let person = rank::Features { department: "sales".parse().ok(), age_years: 46.0, salary_thousand_rubles: 66.0 };
        assert_eq!(rank::classify(&person).as_str(), "senior");
    }
}
