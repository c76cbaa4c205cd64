{{ text::header(program, "//") }}
{%- if declares %}
#ifndef {{ up }}_TREEGEN_H
#define {{ up }}_TREEGEN_H

{% include "c/declarations.c" %}
{%- else if let Some(header_file) = c.header_file %}
#include "{{ header_file }}"
{%- endif %}
{%- if defines %}
{% include "c/definitions.c" %}
{%- endif %}
{%- if declares %}
#endif
{%- endif %}
