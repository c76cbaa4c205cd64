{%- for line in program.header %}{% if !loop.first %}
{% endif %}// {{ line }}
{%- endfor %}
{%- if declares %}

#ifndef {{ up }}_TREEGEN_H
#define {{ up }}_TREEGEN_H

{% include "c/declarations.c" %}
{%- else %}

#include "{{ header_file }}"
{%- endif %}
{%- if defines %}

{% include "c/definitions.c" %}
{%- endif %}
{%- if declares %}

#endif
{%- endif %}
