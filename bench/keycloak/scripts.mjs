// The Keycloak tasks as plain Playwright scripts. They wait for what the contracts expect, and for what the page needs.
import { button, link, sees } from "../application/page.mjs";
import { START } from "./contracts.mjs";
import { CLIENT, MEMBER, USER } from "./facts.mjs";

/** @import {Page} from "playwright-core" */

const field = (page, name) => page.getByRole("textbox", { name, exact: true });

/** @param {Page} page */
async function signInAndOpen(page, { base, name, password }, section) {
  await page.goto(base + START);
  await page.getByLabel("Username or email").fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await button(page, "Sign In").click();
  await sees(page, "Realm settings");
  await link(page, section).click();
}

/** @param {Page} page */
export async function addUser(page, account) {
  await signInAndOpen(page, account, "Users");
  await button(page, "Add user").click();
  await field(page, "Username").fill(USER.username);
  await field(page, "Email").fill(USER.email);
  await field(page, "First name").fill(USER.firstName);
  await field(page, "Last name").fill(USER.lastName);
  await button(page, "Create").click();
  await sees(page, "The user has been created");
}

/** @param {Page} page */
export async function createClient(page, account) {
  await signInAndOpen(page, account, "Clients");
  await link(page, "Create client").click();
  await field(page, "Client ID").fill(CLIENT.clientId);
  await field(page, "Name").fill(CLIENT.name);
  await button(page, "Next").click();
  // The switch is drawn over its checkbox.
  await page.locator("label", { has: page.getByRole("checkbox", { name: "Client authentication" }) }).check();
  await button(page, "Next").click();
  await page.getByTestId("redirectUris0").fill(CLIENT.redirect);
  await button(page, "Save").click();
  await sees(page, "Client created successfully");
}

/** @param {Page} page */
export async function joinGroup(page, account) {
  await signInAndOpen(page, account, "Users");
  await page.getByPlaceholder("Search user").fill(MEMBER.username);
  await page.keyboard.press("Enter");
  await link(page, MEMBER.username).click();
  await sees(page, "Role mapping");
  await page.getByRole("tab", { name: "Groups" }).click();
  await button(page, "Join Group").click();
  await page.getByRole("checkbox", { name: MEMBER.group, exact: true }).check();
  await button(page, "Join").click();
  await sees(page, "Added group membership");
}
