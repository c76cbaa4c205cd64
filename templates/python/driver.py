import array
import sys

import rule

sys.stdout.reconfigure(encoding="utf-8")
numbers = iter(array.array("d", sys.stdin.buffer.read()))
count = int(next(numbers))
tested = [int(next(numbers)) for _ in range(int(next(numbers)))]
row, rows = [0.0] * {{ program.fields.len() }}, []
{%- if program.is_minimal %}
labels = [{% for field in names.fields %}{% if let Some(enumeration) = field.categories %}[*rule.{{ enumeration.name }}, None]{% else %}None{% endif %}, {% endfor %}]
{%- endif %}
for _ in range(count):
    for feature in tested:
        row[feature] = next(numbers)
{%- if program.is_minimal %}
    rows.append(rule.Features(*(known[int(value)] if known else value for known, value in zip(labels, row))))
{%- else %}
    rows.append(rule.Features.from_row(row))
{%- endif %}
{%- if program.predicts_value() %}
decide, number = rule.predict, float
{%- else %}
decide, number = rule.classify, {label: index for index, label in enumerate(rule.Label)}.get
{%- endif %}
answers = [decide(x) for x in rows]
others = answers
{%- if program.has_batch() %}
others = [None] * count
rule.{% if program.predicts_value() %}predict{% else %}classify{% endif %}_batch(rows, others)
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
shares = [0.0] * (count * rule.LABEL_COUNT)
rule.probabilities_batch(rows, shares)
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
shap = [0.0] * (count * rule.SHAP_COUNT)
rule.shap_values_batch(rows, shap)
{%- endif %}
for at, (x, answer, other) in enumerate(zip(rows, answers, others)):
    print(number(answer), number(other)
    {%- if program.has(Routine::Probabilities) %}, *rule.probabilities(x){% endif %}
    {%- if program.has(Routine::Scores) %}, *rule.scores(x){% endif %}
    {%- if program.has(Routine::ShapValues) %}, *rule.shap_values(x){% endif %}
    {%- if program.has(Routine::ProbabilitiesBatch) %}, *shares[at * rule.LABEL_COUNT : (at + 1) * rule.LABEL_COUNT]{% endif %}
    {%- if program.has(Routine::ShapValuesBatch) %}, *shap[at * rule.SHAP_COUNT : (at + 1) * rule.SHAP_COUNT]{% endif %}
    {%- if program.explains() %}, "\t" + rule.explain(x){% endif %})
print({% if program.has(Routine::SelfTest) %}rule.self_test(){% else %}0{% endif %})
