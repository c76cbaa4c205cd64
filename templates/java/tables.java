{%- let tables = &program.tables %}    /** The tree as arrays. Nodes below SPLITS are splits, and the rest are leaves. */
    private static final class Tables {
{%- if program.has_splits() %}
        static final int SPLITS = {{ tables.split_count }};
        static final int TESTED = {{ tables.slots.len() }};
{%- endif %}
{%- for array in arrays %}
        {{ array }}
{%- endfor %}
{%- if tables.tests_labels() %}
        /** The table's column of each tested label. */
        static final int[] COLUMN = {{ "{" }}{{ java.label_columns() }}};
{%- endif %}

        static double[] probabilities(Features x{% if program.laplace %}, double prior{% endif %}) {
            double[] sums = new double[LABEL_COUNT];
{%- if !program.has_splits() %}
            addLeaf(0, 1, {% if program.laplace %}prior, {% endif %}sums);
{%- else if program.blends %}
            blend(tested(x), 0, 1, {% if program.laplace %}prior, {% endif %}sums);
{%- else %}
            addLeaf(leaf(tested(x)), 1, {% if program.laplace %}prior, {% endif %}sums);
{%- endif %}
            return sums;
        }
{%- if program.functions.is_none() %}

        static Label walk(Features x) {
{%- if program.blends %}
            {{ java.number() }}[] values = tested(x);
            int node = 0;
            while (node < SPLITS) {
                if ({{ java.is_missing("values[SLOT[node]]") }}) {
                    return mostProbable(x);
                }
                node = TARGET[branch(values, node)];
            }
            return Label.all[LEAF_LABEL[node - SPLITS]];
{%- else %}
            return Label.all[LEAF_LABEL[leaf(tested(x))]];
{%- endif %}
        }
{%- endif %}
{%- if program.follows_heaviest() %}

        /** The leaf that the values reach. */
        static int leaf({{ java.number() }}[] values) {
            int node = 0;
            while (node < SPLITS) {
                boolean isMissing = {{ java.is_missing("values[SLOT[node]]") }};
                node = TARGET[isMissing ? {{ java.first_branch("node") }} + HEAVIEST[node] : branch(values, node)];
            }
            return node - SPLITS;
        }
{%- else if program.has_splits() %}

        /** Adds up the leaves that the values reach from a node. Only lighter branches recurse. */
        static void blend({{ java.number() }}[] values, int node, double weight, {% if program.laplace %}double prior, {% endif %}double[] sums) {
            while (node < SPLITS) {
                int taken;
                if ({{ java.is_missing("values[SLOT[node]]") }}) {
                    double rows = SPLIT_ROWS[node];
                    taken = {{ java.first_branch("node") }} + HEAVIEST[node];
                    for (int other = {{ java.first_branch("node") }}; other < {{ java.first_branch("node + 1") }}; other++) {
                        double share = BRANCH_ROWS[other] / rows;
                        if (other != taken && share > 0) {
                            blend(values, TARGET[other], weight * share, {% if program.laplace %}prior, {% endif %}sums);
                        }
                    }
                    weight *= BRANCH_ROWS[taken] / rows;
                } else {
                    taken = branch(values, node);
                }
                node = TARGET[taken];
            }
            addLeaf(node - SPLITS, weight, {% if program.laplace %}prior, {% endif %}sums);
        }
{%- endif %}

        static void addLeaf(int leaf, double weight, {% if program.laplace %}double prior, {% endif %}double[] sums) {
{%- if program.laplace %}
            double unit = weight / (LEAF_ROWS[leaf] + prior * LABEL_COUNT);
{%- else %}
            double unit = weight / LEAF_ROWS[leaf];
{%- endif %}
            for (int count = FIRST_COUNT[leaf]; count < FIRST_COUNT[leaf + 1]; count++) {
                sums[COUNT_LABEL[count]] += unit * COUNT_ROWS[count];
            }
{%- if program.laplace %}
            for (int label = 0; label < LABEL_COUNT; label++) {
                sums[label] += unit * prior;
            }
{%- endif %}
        }
{%- if tables.tests_labels() %}

        /** Whether the path from a node tests a label that the row has but the table did not declare. */
        static boolean testsUndeclared(Object[] row, {{ java.number() }}[] values, int node) {
            while (node < SPLITS) {
                int slot = SLOT[node];
                if (!({{ java.is_missing("values[slot]") }})) {
                    node = TARGET[branch(values, node)];
                    continue;
                }
{%- if tables.tests_numbers() %}
                if (slot >= {{ tables.numeric_slots }} && row[COLUMN[slot - {{ tables.numeric_slots }}]] != null) {
{%- else %}
                if (row[COLUMN[slot]] != null) {
{%- endif %}
                    return true;
                }
                int taken = FIRST_BRANCH[node] + HEAVIEST[node];
{%- if program.blends %}
                for (int other = FIRST_BRANCH[node]; other < FIRST_BRANCH[node + 1]; other++) {
                    if (other != taken && BRANCH_ROWS[other] > 0 && testsUndeclared(row, values, TARGET[other])) {
                        return true;
                    }
                }
{%- endif %}
                node = TARGET[taken];
            }
            return false;
        }
{%- endif %}
{%- if program.has_splits() %}
{%- if let Some(batch) = program.batch %}

{% include "java/batch.java" %}
{%- endif %}

        /** The branch that a split takes where its value is not missing. */
        static int branch({{ java.number() }}[] values, int node) {
            {{ java.number() }} value = values[SLOT[node]];
{%- if !tables.tests_labels() %}
            return 2 * node + (value > THRESHOLD[node] ? 1 : 0);
{%- else if !tables.tests_numbers() %}
            return FIRST_BRANCH[node] + {{ java.as_index() }}value;
{%- else %}
            return FIRST_BRANCH[node] + (SLOT[node] >= {{ tables.numeric_slots }} ? {{ java.as_index() }}value : value > THRESHOLD[node] ? 1 : 0);
{%- endif %}
        }

        /** The values that the tree tests{% if tables.tests_labels() %}, with a label as its index{% endif %}. */
        static {{ java.number() }}[] tested(Features x) {
            return tested(x, new {{ java.number() }}[TESTED], 0);
        }

        static {{ java.number() }}[] tested(Features x, {{ java.number() }}[] values, int at) {
{%- for line in gather.lines %}
            {{ line }}
{%- endfor %}
            return values;
        }
{%- endif %}
{%- if program.self_test.is_some() %}

        static Features testRow(int row) {
            Features x = new Features();
{%- if program.has_splits() %}
            int at = row * TESTED;
{%- endif %}
{%- for line in scatter.lines %}
            {{ line }}
{%- endfor %}
            return x;
        }
{%- endif %}
{%- for (signature, lines) in gather.methods.iter().chain(scatter.methods.iter()) %}

        static void {{ signature }} {
{%- for line in lines %}
            {{ line }}
{%- endfor %}
        }
{%- endfor %}
{%- if packs_arrays %}
{%- for (kind, parser) in java.parsers() %}

        /** Array literals this long would overflow the class's initialiser. */
        static {{ kind }}[] {{ kind }}s(String... text) {
            String[] words = String.join("", text).split(" ");
            {{ kind }}[] items = new {{ kind }}[words.length];
            for (int at = 0; at < words.length; at++) {
                items[at] = {{ parser }}(words[at]);
            }
            return items;
        }
{%- endfor %}
{%- endif %}
    }
