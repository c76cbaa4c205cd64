{%- decl decide %}{% if program.predicts_value() %}{% let decide = "Predict" %}{% else %}{% let decide = "Classify" %}{% endif -%}
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"unsafe"

	rule "driver/rule"
)

func main() {
	bytes, _ := io.ReadAll(os.Stdin)
	numbers := unsafe.Slice((*float64)(unsafe.Pointer(&bytes[0])), len(bytes)/8)
	rows, tested := make([]rule.Features, int(numbers[0])), numbers[2:2+int(numbers[1])]
	numbers = numbers[2+len(tested):]
	var row [{{ program.fields.len() }}]float64
	for at := range rows {
		for slot, feature := range tested {
			row[int(feature)] = numbers[at*len(tested)+slot]
		}
{%- if program.is_minimal %}
{%- for field in go.names.fields %}
		rows[at].{{ field.name }} = {% if let Some(enumeration) = field.categories %}rule.{{ enumeration.name }}{% else %}{{ go.number_type() }}{% endif %}(row[{{ loop.index0 }}])
{%- endfor %}
{%- else %}
		rows[at] = rule.FromRow(&row)
{%- endif %}
	}
	answers := make([]{% if program.predicts_value() %}float64{% else %}rule.Label{% endif %}, len(rows))
{%- if program.has_batch() %}
	rule.{{ decide }}Batch(rows, answers)
{%- else %}
	for at := range rows {
{%- if program.is_minimal || program.predicts_value() %}
		answers[at] = rule.{{ decide }}(&rows[at])
{%- else %}
		answers[at], _ = rule.{{ go.parsers[0] }}(rule.Classify(&rows[at]).String())
{%- endif %}
	}
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
	shares := make([]float64, len(rows)*rule.LabelCount)
	rule.ProbabilitiesBatch(rows, shares)
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
	shap := make([]float64, len(rows)*rule.ShapCount)
	rule.ShapValuesBatch(rows, shap)
{%- endif %}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for at := range rows {
		fmt.Fprint(out, float64(rule.{{ decide }}(&rows[at])), " ", float64(answers[at]))
{%- if program.has(Routine::Probabilities) %}
		for _, share := range rule.Probabilities(&rows[at]) {
			fmt.Fprint(out, " ", share)
		}
{%- endif %}
{%- if program.has(Routine::Scores) %}
		for _, score := range rule.Scores(&rows[at]) {
			fmt.Fprint(out, " ", score)
		}
{%- endif %}
{%- if program.has(Routine::ShapValues) %}
		for _, value := range rule.ShapValues(&rows[at]) {
			fmt.Fprint(out, " ", value)
		}
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
		for _, value := range shares[at*rule.LabelCount:][:rule.LabelCount] {
			fmt.Fprint(out, " ", value)
		}
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
		for _, value := range shap[at*rule.ShapCount:][:rule.ShapCount] {
			fmt.Fprint(out, " ", value)
		}
{%- endif %}
{%- if program.explains() %}
		fmt.Fprint(out, "\t", rule.Explain(&rows[at]))
{%- endif %}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, {% if program.has(Routine::SelfTest) %}rule.SelfTest(){% else %}0{% endif %})
}
