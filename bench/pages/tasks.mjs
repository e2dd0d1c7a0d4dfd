// The tasks on the small pages.
import assert from "node:assert/strict";
import { SHELVES } from "./server.mjs";

/** @import {Task} from "../types.mjs" */
/** @typedef {{base: string, posts: unknown[], timing: {firstLook?: number}}} Site */

const module = new URL("scripts.mjs", import.meta.url).href;

/** A task is done if the page posted `state`, once. @param {Site} site */
const judgedBy = ({ posts, timing }, state) => ({
  timing,
  reset: async () => void posts.splice(0),
  check: async () => assert.deepEqual(posts, [state]),
});

/** @param {Site} site @returns {Task} */
export function oneStep(site) {
  const url = `${site.base}/button`;
  const shows = "Rang once";
  return {
    name: "one-step",
    contract: { goal: "Ring the bell", start: url, steps: [{ click: "Ring" }], success: [{ text: shows }] },
    script: { module, name: "ring", args: { url } },
    turns: [[{ do: "open", value: url }], [{ do: "click", css: "button" }, { do: "waitText", value: shows }]],
    shows,
    ...judgedBy(site, "rang"),
  };
}

/** @param {Site} site @returns {Task} */
export function fiveSteps(site) {
  const url = `${site.base}/form`;
  const shows = "Room booked";
  const booking = { name: "Mina Okafor", email: "mina@example.com", room: "Library" };
  return {
    name: "five-steps",
    contract: {
      goal: "Book a room",
      start: url,
      steps: [
        { fill: "Name", value: booking.name },
        { fill: "Email", value: booking.email },
        { select: "Room", value: booking.room },
        { check: "Projector" },
        { click: "Book", effect: "submit" },
      ],
      success: [{ text: shows }],
    },
    script: { module, name: "book", args: { url, ...booking } },
    turns: [[{ do: "open", value: url }], [
      { do: "fill", css: "[name=name]", value: booking.name },
      { do: "fill", css: "[name=email]", value: booking.email },
      { do: "select", css: "#room", value: booking.room },
      { do: "check", css: "[name=projector]" },
      { do: "click", css: "button" },
      { do: "waitText", value: shows },
    ]],
    shows,
    ...judgedBy(site, { ...booking, projector: "on" }),
  };
}

/**
 * Fills and checked clicks by turns, on one page, padded to about `elements` if that is given.
 * @param {Site} site @param {string} name @param {number} steps @param {number} [elements] @returns {Task}
 */
export function stock(site, name, steps, elements = 0) {
  const entries = Array.from({ length: steps / 2 }, (_, i) => ({ shelf: (i % SHELVES) + 1, item: `crate ${i + 1}` }));
  const url = `${site.base}/stock?entries=${entries.length}&elements=${elements}`;
  const shows = `Added ${entries.at(-1).item}.`;
  return {
    name,
    contract: {
      goal: "Put the crates on the shelves",
      start: url,
      steps: entries.flatMap(({ shelf, item }) => [
        { fill: `Shelf ${shelf}`, value: item },
        { click: `Add to shelf ${shelf}`, expect: { text: `Added ${item}.` } },
      ]),
      success: [{ text: shows }],
    },
    script: { module, name: "stock", args: { url, entries } },
    turns: [[{ do: "open", value: url }], entries.flatMap(({ shelf, item }) => [
      { do: "fill", css: `#s${shelf}`, value: item },
      { do: "click", css: `#b${shelf}` },
      { do: "waitText", value: `Added ${item}.` },
    ])],
    shows,
    ...judgedBy(site, entries),
  };
}

/** Steps that cannot succeed, on pages where nothing is under way. @param {Site} site @returns {Task[]} */
export function stops({ base, posts }) {
  const task = (name, path, step, stop, posted) => ({
    name: `stops-${name}`,
    contract: { goal: "Call someone to the door", start: base + path, steps: [step], success: [{ text: "Come in" }] },
    stop,
    reset: async () => void posts.splice(0),
    check: async () => assert.deepEqual(posts, posted),
  });
  return [
    task("missing", "/button", { click: "Knock" }, "target_not_found", []),
    task("covered", "/covered", { click: "Ring" }, "not_actionable", []),
    task("expect", "/button", { click: "Ring", expect: { text: "Come in" } }, "expectation_failed", ["rang"]),
  ];
}
