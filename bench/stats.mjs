// Figures drawn from samples.

/** @import {Cell, Sample} from "./types.mjs" */

/** @param {number[]} values */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/** NaN if there are none, which then spreads to every figure made from it. @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @type {Record<string, (sample: Sample) => number | undefined>} */
const METRICS = {
  ms: (sample) => sample.ms,
  tokens: (sample) => sample.tokens,
  turns: (sample) => sample.turns,
  perStep: (sample) => sample.perStep,
  firstLook: (sample) => sample.firstLook,
  // Whole pairs of a fill and a click, without the first pair and the last, which posts.
  laterStep: ({ steps }) => steps && sum(steps.slice(2, -2)) / (steps.length - 4),
};

/** Nothing counts from a contender that failed a round. @param {Cell | undefined} cell */
export function values(cell, metric = "ms") {
  return cell && !cell.error ? cell.samples.map(METRICS[metric]).filter(Number.isFinite) : [];
}

/** @param {Cell | undefined} cell */
export const middle = (cell, metric = "ms") => median(values(cell, metric));

/** @param {number} value */
export function figure(value, decimals = Math.abs(value) < 100 && !Number.isInteger(value) ? 1 : 0) {
  return Number.isFinite(value) ? value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) : "";
}

/** @param {number} ratio */
export const times = (ratio) => (Number.isFinite(ratio) ? `${figure(ratio, 2)}×` : "");
