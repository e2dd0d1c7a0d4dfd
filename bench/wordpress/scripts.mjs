// The WordPress tasks as plain Playwright scripts. They wait for what the contracts expect, and for what the page needs.
import { button, sees, titled } from "../application/page.mjs";
import { START } from "./contracts.mjs";
import { POST, REPLY, USER } from "./facts.mjs";

/** @import {Page} from "playwright-core" */

/** @param {Page} page */
async function signInAndOpen(page, { base, name, password }, path) {
  await page.goto(base + START);
  // A timer moves the focus to this field, and would catch a password that is being entered.
  await page.getByLabel("Username or Email Address").and(page.locator(":focus")).fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await button(page, "Log In").click();
  await titled(page, "Dashboard");
  await page.goto(base + path);
}

/** @param {Page} page */
export async function publishPost(page, account) {
  await signInAndOpen(page, account, "/wp-admin/post-new.php");
  await page.getByRole("textbox", { name: "Add title" }).fill(POST.title);
  await button(page, "Categories").click();
  await page.getByLabel(POST.category, { exact: true }).check();
  await button(page, "Add default block").click();
  await page.getByLabel("Empty block").fill(POST.body);
  await button(page, "Publish").click();
  await button(page.getByRole("region", { name: "Editor publish" }), "Publish").click();
  await sees(page, "is now live");
}

/** @param {Page} page */
export async function answerComment(page, account) {
  await signInAndOpen(page, account, "/wp-admin/edit-comments.php");
  const row = page.getByRole("row", { name: REPLY.to });
  await row.hover();
  await button(row, "Reply to this comment").click();
  await page.getByRole("textbox", { name: "Comment", exact: true }).fill(REPLY.text);
  await button(page, "Approve and Reply").click();
  await sees(page, REPLY.text);
}

/** @param {Page} page */
export async function addUser(page, account) {
  await signInAndOpen(page, account, "/wp-admin/user-new.php");
  await page.getByLabel("Username (required)").fill(USER.username);
  await page.getByLabel("Email (required)").fill(USER.email);
  await page.getByLabel("First Name").fill(USER.firstName);
  await page.getByLabel("Last Name").fill(USER.lastName);
  await page.getByLabel("Send the new user an email").uncheck();
  await page.getByLabel("Role").selectOption(USER.role);
  await button(page, "Add New User").click();
  await sees(page, "New user created");
}
