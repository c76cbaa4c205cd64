//! Seeded synthetic tables.

use treegen::{Options, Table};

pub fn example(name: &str) -> Table {
    Table::read(format!("{}/../examples/{name}", env!("CARGO_MANIFEST_DIR")), &Options::new()).unwrap()
}

pub fn arff(text: &str) -> Table {
    Table::parse("test.arff", text.as_bytes(), &Options::new()).unwrap()
}

/// A price that may be below 0, from a number and a category that are both missing at times.
pub fn prices() -> Table {
    let row = |row: usize| {
        let size = ["-1", "2.5", "?", "7", "0"][row % 5];
        let kind = ["a", "b", "?"][row % 3];
        format!("{size},{kind},{}\n", (row % 5 * 7 + row % 3 * 2) as f64 - 10.3)
    };
    let text = "size,kind,price\n".to_owned() + &(0..150).map(row).collect::<String>();
    Table::parse("prices.csv", text.as_bytes(), &Options::new().regression(true)).unwrap()
}

/// A column of each kind that callers hold in many ways. A row is `odd` if an odd number of these hold: the day is
/// after 31 January at noon, the start after 09:30, the load above 0.6, `On Call` is `TRUE`, and the grade is 2.
pub fn shifts() -> Table {
    let mut text = "day,start,% load,On Call,grade,parity\n".to_owned();
    let cells = [
        ["2024-01-31 11:00:00", "2024-01-31 13:00:00"],
        ["09:00:00", "10:00:00"],
        ["0.5", "0.7"],
        ["FALSE", "TRUE"],
        ["1", "2"],
    ];
    for row in 0..32usize {
        let row_cells: Vec<_> = cells.iter().enumerate().map(|(column, pair)| pair[row >> column & 1]).collect();
        text += &format!("{},{}\n", row_cells.join(","), ["even", "odd"][row.count_ones() as usize % 2]);
    }
    Table::parse("shifts.csv", text.as_bytes(), &Options::new().nominal("grade").na("-999")).unwrap()
}

/// Two features and a value that all differ only in their later digits.
pub fn offsets() -> Table {
    let row = |row: i32| {
        let a = row * 37 % 100;
        let b = row * 53 % 97;
        let latitude = if row % 20 == 0 { "0".to_owned() } else { format!("-52.520{b:03}") };
        let hertz = if row % 23 == 0 { "?".to_owned() } else { (1_700_000_000 + a).to_string() };
        format!("{hertz},{latitude},{}\n", -1.7e12 + f64::from(a + b))
    };
    let header = "@relation r\n@attribute hertz numeric\n@attribute latitude numeric\n@attribute y numeric\n@data\n";
    let text = header.to_owned() + &(0..400).map(row).collect::<String>();
    Table::parse("offsets.arff", text.as_bytes(), &Options::new().regression(true)).unwrap()
}

/// A slanted border, which one tree can only follow in steps.
pub fn slanted(rows: usize, classes: usize, seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let columns = [(); 4].map(|()| (0..rows).map(|_| random.f64()).collect::<Vec<_>>());
    let class = |row: usize| {
        let sum: f64 = columns.iter().map(|column| column[row]).sum();
        ["low", "mid", "high"][(((sum - 1.25) / 1.5 * classes as f64) as usize).min(classes - 1)]
    };
    let classes: Vec<_> = (0..rows).map(class).collect();
    let named = ["a", "b", "c", "d"].into_iter().zip(columns);
    named
        .fold(Table::builder("t"), |table, (name, column)| table.numeric(name, column))
        .class("class", classes)
        .unwrap()
}

pub struct Shape<'a> {
    pub rows: usize,
    /// The features' names. The even ones hold numbers and the odd ones labels, if there are `labels`.
    pub names: &'a [&'a str],
    pub labels: &'a [&'a str],
    pub classes: &'a [&'a str],
    /// The shares of cells that are missing, and of rows with a random class.
    pub missing: f64,
    pub noise: f64,
    pub is_weighted: bool,
}

impl Default for Shape<'_> {
    fn default() -> Self {
        let names = &["width", "wood", "height", "finish", "age"];
        let labels = &["a", "b", "c", "d", "e", "f"];
        Self {
            rows: 300,
            names,
            labels,
            classes: &["low", "mid", "high"],
            missing: 0.08,
            noise: 0.1,
            is_weighted: false,
        }
    }
}

impl Shape<'_> {
    /// A table whose class depends on every feature. Numbers have two decimals, from -10 to 10.
    pub fn table(&self, seed: u64) -> Table {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Table::builder("synthetic");
        let mut scores = vec![0; self.rows];
        for (index, &name) in self.names.iter().enumerate() {
            let is_nominal = index % 2 == 1 && !self.labels.is_empty();
            let mut draw = |score: &mut usize| {
                let value = random.usize(..if is_nominal { self.labels.len() } else { 2001 });
                *score += if is_nominal { value * 7 % 5 } else { value / 400 };
                (random.f64() >= self.missing).then_some(value)
            };
            let values: Vec<_> = scores.iter_mut().map(&mut draw).collect();
            builder = if is_nominal {
                builder.nominal(name, values.iter().map(|value| value.map(|value| self.labels[value])))
            } else {
                builder.numeric(
                    name,
                    values.iter().map(|value| value.map_or(f64::NAN, |value| (value as f64 - 1000.0) / 100.0)),
                )
            };
        }
        if self.is_weighted {
            builder = builder.weights((0..self.rows).map(|_| 0.25 + 2.0 * random.f64()));
        }
        let class = |score: &usize| {
            self.classes[if random.f64() < self.noise { random.usize(..) } else { score / 4 } % self.classes.len()]
        };
        builder.class("the class", scores.iter().map(class)).unwrap()
    }
}

/// Runs of rows whose classes alternate along one feature, so that each split peels off one run.
pub fn staircase(runs: usize) -> Table {
    let rows = || 0..2 * runs;
    Table::builder("staircase")
        .numeric("step", rows().map(|row| (row / 2) as f64))
        .class("side", rows().map(|row| ["even", "odd"][row / 2 % 2]))
        .unwrap()
}

/// Names and labels that are keywords, symbols or the ends of comments and strings.
#[rustfmt::skip]
pub const AWKWARD: &[&str] = &[
    "class", "self", "Self", "type", "gen", "Option", "String", "java", "Math", "new", "EOF", "errno", "linux", "I", "PC1",
    "NULL", "x", "row", "missing", "Missing", "Label", "Features", "Tables", "Rule", "all", "A.L.L", "name", "parse", "T",
    "feature", "count", "classify", "slot", "Err", "None", "true", "default", "_", "", " ", "<=50K", ">50K", "+", "-", "0",
    "0.4", "0-4", "weight (kg)", "weight kg", "Weight-KG", "m²", "温度", "длина", "🙂", "a*/b", "/* c", "end\\", "??/", "???!",
    "C:\\users", "\\u000a", "line\nbreak", "cr\rhere", "bidi\u{202e}text", "<b>&amp;", "\"quoted\"", "%d%n", "{}", "{@code",
    "```\npanic!()\n```", "[link]", "`",
    "constructor", "l", "nan", "float", "</script>", "it''s", "\"\"\"", "Parse Label",
];
