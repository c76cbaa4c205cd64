//! Two trees that `build.rs` learns.

pub mod iris {
    include!(concat!(env!("OUT_DIR"), "/iris.rs"));
}

pub mod weather {
    include!(concat!(env!("OUT_DIR"), "/weather.rs"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_petal_is_setosa() {
        let flower = iris::Features::from_row(&[5.1, 3.5, 1.4, 0.2]);
        assert_eq!(iris::classify(&flower), iris::Label::IrisSetosa);
        assert_eq!(iris::probabilities(&flower), [1.0, 0.0, 0.0]);
    }

    #[test]
    fn an_overcast_day_is_for_play() {
        let day = weather::Features { outlook: Some(weather::Outlook::Overcast), ..weather::Features::MISSING };
        assert_eq!(weather::classify(&day), weather::Label::Yes);
    }
}
