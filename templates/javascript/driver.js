import { readFileSync } from "node:fs";
import * as rule from "./rule.mjs";

const numbers = new Float64Array(Uint8Array.from(readFileSync(0)).buffer);
let at = 0;
const count = numbers[at++];
const tested = Array.from({ length: numbers[at++] }, () => numbers[at++]);
const row = new Array({{ program.fields.len() }}).fill(0);
const rows = Array.from({ length: count }, (_, index) => {
  for (const feature of tested) row[feature] = numbers[at++];
{%- if program.is_minimal %}
  const x = Object.create(null);
{%- for field in js.names.fields %}
  x[{{ literals::javascript_string(program.fields[loop.index0].attribute.name()) }}] = {% if field.categories.is_some() %}rule.{{ js.prefixes[loop.index0] }}_CATEGORIES[row[{{ loop.index0 }}]]{% else %}row[{{ loop.index0 }}]{% endif %};
{%- endfor %}
{%- else %}
  const x = rule.fromRow(row);
{%- endif %}
  // Each way to say that a value is missing.
  for (const name in x) if (x[name] === undefined || Number.isNaN(x[name])) x[name] = [x[name], null, undefined][index % 3];
  return x;
});
{%- if program.predicts_value() %}
const [decide, number] = [rule.predict, Number];
{%- else %}
const [decide, number] = [rule.classify, label => rule.LABELS.indexOf(label)];
{%- endif %}
const answers = rows.map(x => decide(x));
{%- if program.has_batch() %}
const others = new Array(count);
rule.{% if program.predicts_value() %}predict{% else %}classify{% endif %}Batch(rows, others);
{%- else %}
const others = answers;
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
const shares = new Array(count * rule.LABEL_COUNT);
rule.probabilitiesBatch(rows, shares);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
const shap = new Array(count * rule.SHAP_COUNT);
rule.shapValuesBatch(rows, shap);
{%- endif %}
const lines = rows.map((x, index) => [number(answers[index]), number(others[index])
  {%- if program.has(Routine::Probabilities) %}, ...rule.probabilities(x){% endif %}
  {%- if program.has(Routine::Scores) %}, ...rule.scores(x){% endif %}
  {%- if program.has(Routine::ShapValues) %}, ...rule.shapValues(x){% endif %}
  {%- if program.has(Routine::ProbabilitiesBatch) %}, ...shares.slice(index * rule.LABEL_COUNT, (index + 1) * rule.LABEL_COUNT){% endif %}
  {%- if program.has(Routine::ShapValuesBatch) %}, ...shap.slice(index * rule.SHAP_COUNT, (index + 1) * rule.SHAP_COUNT){% endif %}
  {%- if program.explains() %}, "\t" + rule.explain(x){% endif %}].join(" "));
console.log([...lines, {% if program.has(Routine::SelfTest) %}rule.selfTest(){% else %}0{% endif %}].join("\n"));
