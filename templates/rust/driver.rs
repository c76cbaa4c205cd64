{%- decl decide %}{% if program.predicts_value() %}{% let decide = "predict" %}{% else %}{% let decide = "classify" %}{% endif -%}
{%- decl as_number %}{% if program.predicts_value() %}{% let as_number = "" %}{% else %}{% let as_number = " as usize" %}{% endif -%}
use std::io::{Read, Write};

mod rule {
    include!("rule.rs");
}

fn load(row: &[f64; {{ program.fields.len() }}]) -> rule::Features {
{%- if program.is_minimal %}
    rule::Features {
{%- for field in names.fields %}
        {{ field.name }}: {% if let Some(enumeration) = field.categories -%}
        [{% for member in enumeration.members %}rule::{{ enumeration.name }}::{{ member }}, {% endfor %}].get(row[{{ loop.index0 }}] as usize).copied()
        {%- else %}row[{{ loop.index0 }}] as _{% endif %},
{%- endfor %}
    }
{%- else %}
    rule::Features::from_row(row)
{%- endif %}
}

fn main() {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).unwrap();
    let mut numbers = bytes.chunks(8).map(|bytes| f64::from_ne_bytes(bytes.try_into().unwrap()));
    let mut next = || numbers.next().unwrap();
    let (mut left, width) = (next() as usize, next() as usize);
    let tested: Vec<_> = (0..width).map(|_| next() as usize).collect();

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let mut row = [f64::NAN; {{ program.fields.len() }}];
    while left > 0 {
        let mut rows = Vec::new();
        for _ in 0..left.min(1000) {
            tested.iter().for_each(|&feature| row[feature] = next());
            rows.push(load(&row));
        }
        left -= rows.len();
{%- if program.has_batch() %}
        let mut answers = vec![rule::{{ decide }}(&rows[0]); rows.len()];
        rule::{{ decide }}_batch(&rows, &mut answers);
{%- else if program.is_minimal || program.predicts_value() %}
        let answers: Vec<_> = rows.iter().map(rule::{{ decide }}).collect();
{%- else %}
        let answers: Vec<rule::Label> = rows.iter().map(|x| rule::classify(x).to_string().parse().unwrap()).collect();
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
        let mut all_shares = vec![f64::NAN; rows.len() * rule::LABEL_COUNT];
        rule::probabilities_batch(&rows, &mut all_shares);
        let mut all_shares = all_shares.chunks(rule::LABEL_COUNT);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
        let mut all_shap = vec![f64::NAN; rows.len() * rule::SHAP_COUNT];
        rule::shap_values_batch(&rows, &mut all_shap);
        let mut all_shap = all_shap.chunks(rule::SHAP_COUNT);
{%- endif %}
        for (x, answer) in rows.iter().zip(answers) {
            write!(out, "{:?} {:?}", rule::{{ decide }}(x){{ as_number }}, answer{{ as_number }}).unwrap();
{%- if program.has(Routine::Probabilities) %}
            rule::probabilities(x).iter().for_each(|share| write!(out, " {share:?}").unwrap());
{%- endif %}
{%- if program.has(Routine::Scores) %}
            rule::scores(x).iter().for_each(|score| write!(out, " {score:?}").unwrap());
{%- endif %}
{%- if program.has(Routine::ShapValues) %}
            rule::shap_values(x).iter().for_each(|value| write!(out, " {value:?}").unwrap());
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
            all_shares.next().unwrap().iter().for_each(|value| write!(out, " {value:?}").unwrap());
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
            all_shap.next().unwrap().iter().for_each(|value| write!(out, " {value:?}").unwrap());
{%- endif %}
{%- if program.explains() %}
            write!(out, "\t{}", rule::explain(x)).unwrap();
{%- endif %}
            writeln!(out).unwrap();
        }
    }
    writeln!(out, "{}", {% if program.has(Routine::SelfTest) %}rule::self_test().err().unwrap_or(0){% else %}0{% endif %}).unwrap();
}
