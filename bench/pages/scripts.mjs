// The plain Playwright scripts for the small pages. They wait for what the contracts expect, and no more.

/** @import {Page} from "playwright-core" */

/** @param {Page} page */
export async function ring(page, { url }) {
  await page.goto(url);
  await page.getByRole("button", { name: "Ring" }).click();
  await page.getByText("Rang once").waitFor();
}

/** @param {Page} page */
export async function book(page, { url, name, email, room }) {
  await page.goto(url);
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Room").selectOption(room);
  await page.getByLabel("Projector").check();
  await page.getByRole("button", { name: "Book" }).click();
  await page.getByText("Room booked").waitFor();
}

/** @param {Page} page */
export async function stock(page, { url, entries }, step) {
  await page.goto(url);
  for (const { shelf, item } of entries) {
    await step(() => page.getByLabel(`Shelf ${shelf}`, { exact: true }).fill(item));
    await step(async () => {
      await page.getByRole("button", { name: `Add to shelf ${shelf}`, exact: true }).click();
      await page.getByText(`Added ${item}.`).waitFor();
    });
  }
}
