// Times both modules on rows that are already in their own input types. The best round counts.
import { readFileSync } from "node:fs";
import { score } from "./peer.mjs";
import * as rule from "./rule.mjs";

const rows = JSON.parse(readFileSync("rows.json", "utf8"));
const features = rows.map(rule.fromRow);
const decide = rule.classify ?? rule.predict;
const kept = [];
const rounds = [
  () => { for (const x of features) kept[0] = decide(x); },
  () => { for (const row of rows) kept[1] = score(row); },
];
const best = [Infinity, Infinity];
for (let round = 0; round < 40; round++) {
  rounds.forEach((run, at) => {
    const start = performance.now();
    run();
    best[at] = Math.min(best[at], ((performance.now() - start) / rows.length) * 1e6);
  });
}
console.log(...best);
