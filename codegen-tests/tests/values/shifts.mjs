const even = { id: 7, day: "2024-01-31", start: "09:00", "% load": 0.5, "On Call": "FALSE", grade: "1" };
const row = (column, value) => ({ ...even, [column]: value });

const below = {
  day: [new Date("2024-01-31T21:00+09:00"), "2024-01-31T12:00:00Z", "2024-01-31 21:00:00+09", 1706702400000],
  start: ["9:30", "09:30:00.000", 0],
  "% load": [0.6, "0.6", " 6e-1 ", false, "false", 0n, -Infinity],
  "On Call": [false, 0, "False", "no", "f", " FALSE "],
  grade: [1, "1.0", true, 1n],
};
const above = {
  day: ["2024-02-01", "2024-01-31T12:00:00.001", "2024-01-31 08:00-0500"],
  start: ["09:30:01", "25:00:00"],
  "% load": [0.6000000000000001, "10", true, "t", "inf"],
  "On Call": [true, 1, "true", "YES", "1.0"],
  grade: [2, "2.0", "02"],
};
for (const [values, label, shares] of [[below, "even", [1, 0]], [above, "odd", [0, 1]]]) {
  for (const column in values) {
    for (const value of values[column]) {
      const x = row(column, value);
      assert.deepEqual([rule.classify(x), rule.probabilities(x)], [label, shares], `${column}: ${value}`);
    }
  }
}

for (const column in below) {
  for (const value of [undefined, null, NaN, "", " ", "NA", "?", "null", -999, "-999"]) {
    assert.deepEqual(rule.probabilities(row(column, value)), [0.5, 0.5], `${column}: ${value}`);
  }
}
assert.deepEqual(rule.probabilities(row("grade", 3)), [0.5, 0.5]);
assert.deepEqual(Object.keys(rule.fromRow([0, 0, 0, 0, 0])), rule.FEATURE_NAMES);

for (const [column, value] of [["% load", "high"], ["% load", [1]], ["day", "31/01/2024"], ["start", "9 am"], ["grade", {}]]) {
  assert.throws(() => rule.classify(row(column, value)), error => error.message.includes(`"${column}"`));
}
for (const value of [20240131, 1706702400, true, "2024-02-30"]) {
  assert.throws(() => rule.classify(row("day", value)), /"day"/);
}
for (const [key, column] of [["on_call", "On Call"], ["onCall", "On Call"], ["percentLoad", "% load"], ["DAY", "day"]]) {
  assert.throws(() => rule.classify({ [key]: 1 }), error => error.message.includes(`"${column}"`));
  assert.equal(rule.classify(row(key, 1)), "even");
}
assert.throws(() => rule.classify([0, 0, 0, 0, 0]), /plain object/);
assert.throws(() => rule.classify(new Map(Object.entries(even))), /plain object/);
assert.throws(() => rule.classify({ customer: even }), /none of the model's columns/);
