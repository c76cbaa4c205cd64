        static final int BLOCK = {{ batch.block }}, LANES = {{ batch.lanes }}, FIRST_STEPS = {{ batch.first_steps }};

        /** Rows go down the tree together, with no branch to mispredict. One with a gap goes alone. */
        static void classifyBatch(Features[] rows, Label[] labels) {
            {{ java.number() }}[] values = new {{ java.number() }}[BLOCK * TESTED];
            int[] places = new int[BLOCK], walking = new int[BLOCK];
            for (int start = 0; start < rows.length; start += BLOCK) {
                int size = Math.min(BLOCK, rows.length - start), left = 0;
                for (int row = 0; row < size; row++) {
                    tested(rows[start + row], values, row * TESTED);
                }
                for (int first = 0; first < size; first += LANES) {
                    takeFirstSteps(values, places, first);
                }
                for (int row = 0; row < size; row++) {
                    int isWhole = isWhole(values, row * TESTED), at = places[row] *= isWhole;
                    walking[left] = row;
                    left += isWhole & -(at ^ BATCH_NEXT[at]) >>> 31;
                }
                while (left > 0) {
                    left = descend(values, places, walking, left);
                }
                for (int row = 0; row < size; row++) {
                    labels[start + row] = places[row] == 0 ? classify(rows[start + row]) : Label.all[BATCH_LABEL[places[row]]];
                }
            }
        }

        static void takeFirstSteps({{ java.number() }}[] values, int[] places, int first) {
            int offset = first * TESTED{% for lane in 0..batch.lanes %}, at{{ lane }} = 0{% endfor %};
            for (int step = 0; step < FIRST_STEPS; step++) {
{%- for lane in 0..batch.lanes %}
                at{{ lane }} = step(values, offset + {{ lane }} * TESTED, at{{ lane }});
{%- endfor %}
            }
{%- for lane in 0..batch.lanes %}
            places[first + {{ lane }}] = at{{ lane }};
{%- endfor %}
        }

        /** Takes each walking row two steps down, and returns how many are still walking. */
        static int descend({{ java.number() }}[] values, int[] places, int[] walking, int count) {
            int left = 0;
            for (int index = 0; index < count; index++) {
                int row = walking[index], at = step(values, row * TESTED, step(values, row * TESTED, places[row]));
                places[row] = at;
                walking[left] = row;
                left += -(at ^ BATCH_NEXT[at]) >>> 31;
            }
            return left;
        }

        /** The sign of a difference, since the runtime would compile a comparison to a branch. */
        static int step({{ java.number() }}[] values, int offset, int at) {
{%- if program.is_integer() %}
            long difference = (long) BATCH_THRESHOLD[at] - values[offset + BATCH_SLOT[at]];
{%- else %}
            long difference = Double.doubleToRawLongBits(BATCH_THRESHOLD[at] - values[offset + BATCH_SLOT[at]]);
{%- endif %}
            return BATCH_NEXT[at] + (int) (difference >>> 63);
        }

{%- if program.is_integer() %}

        static int isWhole({{ java.number() }}[] values, int offset) {
            int least = 0;
            for (int slot = 0; slot < TESTED; slot++) {
                least = Math.min(least, values[offset + slot]);
            }
            return least == MISSING ? 0 : 1;
        }
{%- else %}

        /** 0 if a value is missing or infinite, or their sum overflows; else 1. */
        static int isWhole({{ java.number() }}[] values, int offset) {
            double sum = 0;
            for (int slot = 0; slot < TESTED; slot++) {
                sum += values[offset + slot];
            }
            return Double.isFinite(sum) ? 1 : 0;
        }
{%- endif %}
