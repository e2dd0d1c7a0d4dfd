// What the Playwright scripts of the real applications share.

/** @import {Locator, Page} from "playwright-core" */

/** @param {Page | Locator} scope @param {string} name */
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** @param {Page | Locator} scope @param {string} name */
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });

/** @param {Page} page @param {string} text */
export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** @param {Page} page @param {string} text */
export const titled = (page, text) => page.waitForFunction(`document.title.includes(${JSON.stringify(text)})`);

/** A link's page can show its controls before its scripts have made them work. @param {Page} page @param {Locator} control */
export async function follow(page, control) {
  await control.click();
  await page.waitForLoadState();
}
