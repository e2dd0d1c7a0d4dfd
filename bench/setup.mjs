// Builds errand, finds the browser, and describes the machine.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @import {Env} from "./types.mjs" */

const ROOT = fileURLToPath(new URL("..", import.meta.url));

function build(scratch) {
  const bin = path.join(scratch, "errand");
  execFileSync("go", ["build", "-o", bin, "./cmd/errand"], { cwd: ROOT, stdio: ["ignore", 2, 2], env: { ...process.env, CGO_ENABLED: "0" } });
  return bin;
}

function findBrowser(bin, scratch) {
  const health = spawnSync(bin, ["health", "--json"], { encoding: "utf8", env: { ...process.env, ERRAND_HOME: path.join(scratch, "health") } });
  if (health.error) throw health.error;
  const browser = JSON.parse(health.stdout).parts.find((part) => part.name === "browser");
  if (!browser.ok) throw new Error(browser.fix);
  return browser.detail;
}

/** @param {string} scratch @param {string} [given] an errand that is already built @returns {Env} */
export function prepare(scratch, given) {
  const bin = given ? path.resolve(given) : build(scratch);
  const work = path.join(scratch, "work");
  fs.mkdirSync(work);
  return { bin, browser: findBrowser(bin, scratch), scratch, work };
}

/** @param {Env} env */
export function describe({ bin, baseline, browser }) {
  const version = (program) => spawnSync(program, ["--version"], { encoding: "utf8", timeout: 10_000 }).stdout?.trim();
  const { dependencies } = JSON.parse(fs.readFileSync(new URL("package.json", import.meta.url), "utf8"));
  return [
    `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, ${Math.round(os.totalmem() / 2 ** 30)} GiB, ${os.type()} ${os.arch()}; `
      + `load average ${os.loadavg()[0].toFixed(1)} at the start`,
    `${version(browser)} (${path.basename(browser)}): ${/headless.shell/.test(browser) ? "**a headless shell**, while the targets are for the full browser" : "the full browser"}`,
    `${version(bin)}${baseline ? `; the baseline is ${version(baseline)}` : ""}; Node ${process.versions.node}`,
    ["playwright-core", "@playwright/mcp", "agent-browser"].map((name) => `${name} ${dependencies[name]}`).join("; "),
  ];
}
