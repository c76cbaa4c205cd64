//! Two trees that are learned while this crate compiles.

treegen_macros::include_tree!("../ball.arff");
treegen_macros::include_tree!("../staff.csv", name = rank, vis = pub, target = "status", min_leaf = 1);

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
    fn the_oldest_are_senior() {
        let person = rank::Features { department: "sales".parse().ok(), age_years: 46.0, salary_thousand_rubles: 66.0 };
        assert_eq!(rank::classify(&person).as_str(), "senior");
    }
}
