use std::io::{Read, Write};

mod rule {
    include!("rule.rs");
}

fn main() {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).unwrap();
    let mut numbers = bytes.chunks(8).map(|bytes| f64::from_ne_bytes(bytes.try_into().unwrap()));
    let mut next = || numbers.next().unwrap();
    let (mut left, width) = (next() as usize, next() as usize);
    let tested: Vec<_> = (0..width).map(|_| next() as usize).collect();

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let mut row = [f64::NAN; rule::FEATURE_COUNT];
    while left > 0 {
        let mut rows = Vec::new();
        for _ in 0..left.min(1000) {
            tested.iter().for_each(|&feature| row[feature] = next());
            rows.push(rule::Features::from_row(&row));
        }
        left -= rows.len();
{%- if subject.has_batch %}
        let mut labels = vec![rule::Label::ALL[0]; rows.len()];
        rule::classify_batch(&rows, &mut labels);
{%- else %}
        let labels: Vec<rule::Label> = rows.iter().map(|x| rule::classify(x).as_str().parse().unwrap()).collect();
{%- endif %}
        for (x, label) in rows.iter().zip(labels) {
            write!(out, "{} {} |", rule::classify(x) as usize, label as usize).unwrap();
            rule::probabilities(x).iter().for_each(|share| write!(out, " {share:?}").unwrap());
            writeln!(out).unwrap();
        }
    }
    writeln!(out, "{}", {% if subject.has_self_test %}rule::self_test().err().unwrap_or(0){% else %}0{% endif %}).unwrap();
}
