// The plain script's process: `BROWSER SCRIPT` runs one script and exits; `BROWSER` runs each one that it is sent.
import { chromium } from "playwright-core";
import { FLAGS, VIEWPORT } from "./browser.mjs";

const [executablePath, only] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: FLAGS });

/** @param {import("../types.mjs").Task["script"]} script */
async function run({ module, name, args }) {
  const script = (await import(module))[name];
  const steps = [];
  async function step(work) {
    const began = performance.now();
    await work();
    steps.push(performance.now() - began);
  }
  const began = performance.now();
  const context = await browser.newContext({ viewport: VIEWPORT });
  const outputs = (await script(await context.newPage(), args, step)) ?? {};
  const ms = performance.now() - began;
  return steps.length ? { ms, outputs, steps, perStep: steps.reduce((a, b) => a + b) / steps.length } : { ms, outputs };
}

if (only) {
  try {
    console.log(JSON.stringify(await run(JSON.parse(only))));
  } finally {
    await browser.close();
  }
} else {
  process.on("disconnect", () => browser.close());
  process.on("message", async (script) => {
    const reply = await run(script).catch((error) => ({ error: error.message }));
    // Off the clock, as errand also tidies after it has answered.
    for (const context of browser.contexts()) await context.close();
    process.send(reply);
  });
  process.send("ready");
}
