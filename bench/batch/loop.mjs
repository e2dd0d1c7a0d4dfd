// The loop that a person would write in Playwright: a page for each lane, kept from row to row, and no record of what was sent.
import fs from "node:fs";
import { chromium } from "playwright-core";
import { FLAGS, IS_ROOT, VIEWPORT } from "../peers/browser.mjs";

const [executablePath, url, file, parallel] = process.argv.slice(2);
const rows = fs.readFileSync(file, "utf8").trim().split("\n").slice(1).values();
const browser = await chromium.launch({ executablePath, args: FLAGS, chromiumSandbox: !IS_ROOT });
/** @type {string[]} */
const results = [];
await Promise.all(Array.from({ length: Number(parallel) }, async () => {
  const page = await browser.newPage({ viewport: VIEWPORT });
  for (const row of rows) {
    const [name, email, postcode, team] = row.split(",");
    await page.goto(url);
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Postcode").fill(postcode);
    await page.getByLabel("Team").selectOption(team);
    await page.getByLabel("Active").check();
    await page.getByRole("button", { name: "Add person" }).click();
    await page.getByText("Person added").waitFor();
    results.push(`${row},${await page.locator("#number").textContent()}\n`);
  }
}));
fs.writeFileSync("results.csv", results.join(""));
await browser.close();
