//! A rule that takes its rows as JSON or CSV, in the table's own spellings, and says why.

treegen_macros::include_tree!("../weather.arff", vis = pub, serde, explain);

/// Answers a request such as `{"outlook": "sunny", "humidity": 90}`.
pub fn answer(request: &str) -> serde_json::Result<String> {
    let day: weather::Features = serde_json::from_str(request)?;
    Ok(serde_json::json!({ "play": weather::classify(&day), "why": weather::explain(&day) }).to_string())
}

/// Answers each row of a CSV file.
pub fn answer_all(file: &[u8]) -> csv::Result<Vec<weather::Label>> {
    csv::Reader::from_reader(file).deserialize().map(|day| Ok(weather::classify(&day?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    treegen_macros::include_tree!("../iris.arff", name = whole, serde, number = i16);
    treegen_macros::include_tree!("../iris.arff", name = single, serde, number = f32);

    #[test]
    fn json_in_and_out() {
        assert_eq!(
            answer(r#"{"outlook": "sunny", "humidity": 90, "unknown": 1}"#).unwrap(),
            r#"{"play":"no","why":"if outlook = sunny and humidity > 75 then play = no"}"#
        );
        assert!(answer(r#"{"outlook": "hail"}"#).is_err());
    }

    #[test]
    fn absent_and_null_are_missing() {
        let day: weather::Features =
            serde_json::from_str(r#"{"outlook": null, "humidity": null, "windy": "TRUE"}"#).unwrap();
        assert!(day.outlook.is_none() && day.humidity.is_nan() && day.temperature.is_nan());
        assert_eq!(
            serde_json::to_string(&day).unwrap(),
            r#"{"outlook":null,"temperature":null,"humidity":null,"windy":"TRUE"}"#
        );
    }

    #[test]
    fn csv_in_any_order_and_out() {
        let labels = answer_all(b"windy,id,outlook,humidity\nTRUE,1,rainy,\nFALSE,2,rainy,80\n").unwrap();
        assert_eq!(labels, [weather::Label::No, weather::Label::Yes]);
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer
            .serialize(weather::Features { humidity: 70.0, windy: "FALSE".parse().ok(), ..Default::default() })
            .unwrap();
        assert_eq!(writer.into_inner().unwrap(), b"outlook,temperature,humidity,windy\n,,70.0,FALSE\n");
    }

    #[test]
    fn numbers_are_in_the_tables_units_whatever_their_type() {
        let text = r#"{"sepallength":5.1,"sepalwidth":null,"petallength":1.4,"petalwidth":0.2}"#;
        let flower: whole::Features = serde_json::from_str(text).unwrap();
        assert_eq!((flower.sepallength_x10, flower.sepalwidth_x10), (51, whole::MISSING));
        assert_eq!(serde_json::to_string(&flower).unwrap(), text);
        assert_eq!(serde_json::to_string(&serde_json::from_str::<single::Features>(text).unwrap()).unwrap(), text);
    }
}
