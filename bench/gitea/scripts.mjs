// The Gitea tasks as plain Playwright scripts. They wait for what the contracts expect, and for what the page needs.
import { button, follow, sees, titled } from "../application/page.mjs";
import { EDIT, email, ISSUE, LEAVER, NEW_REPO, RELEASE, REPO, SETTINGS } from "./facts.mjs";

/** @import {Page} from "playwright-core" */

const reaches = (page, holds) => page.waitForURL((url) => holds(url.pathname), { waitUntil: "commit" });

/** @param {Page} page */
async function signInAndOpen(page, { base, name, password }, path) {
  await page.goto(`${base}/user/login`);
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign In").click();
  await titled(page, "Dashboard");
  await page.goto(base + path);
}

/** @param {Page} page */
export async function createRepo(page, account) {
  async function choose(field, option) {
    const dropdown = page.locator(`.dropdown:has(input[name=${field}])`);
    await dropdown.locator("input.search").fill(option);
    await dropdown.getByRole("option", { name: option, exact: true }).click();
  }
  await signInAndOpen(page, account, "/repo/create");
  await page.getByLabel("Repository Name").fill(NEW_REPO.name);
  await page.getByLabel("Make repository private").check();
  await page.getByLabel("Description").fill(NEW_REPO.description);
  await choose("gitignores", NEW_REPO.gitignore);
  await choose("license", NEW_REPO.license);
  await page.getByLabel("Initialize Repository").check();
  await page.getByRole("textbox", { name: "Default Branch" }).fill(NEW_REPO.branch);
  await button(page, "Create Repository").click();
  await reaches(page, (path) => path.endsWith(NEW_REPO.name));
  await sees(page, NEW_REPO.description);
}

/** @param {Page} page */
export async function openIssue(page, account) {
  const title = page.getByPlaceholder("Title");
  async function choose(menu, entry) {
    const combo = page.locator(".issue-sidebar-combo", { hasText: menu });
    await combo.getByText(menu, { exact: true }).click();
    await combo.locator(".menu").getByText(entry, { exact: true }).click();
  }
  await signInAndOpen(page, account, `${REPO}/issues`);
  await follow(page, page.getByRole("link", { name: "New Issue" }));
  await title.fill(ISSUE.title);
  await page.getByPlaceholder("Leave a comment").fill(ISSUE.body);
  await choose("Labels", ISSUE.label);
  await title.click();
  await choose("Milestone", ISSUE.milestone);
  await choose("Assignees", ISSUE.assignee);
  await title.click();
  await button(page, "Create Issue").click();
  await reaches(page, (path) => !path.endsWith("/new"));
  await sees(page, ISSUE.title);
  return { heading: await page.getByRole("heading").first().innerText() };
}

/** @param {Page} page */
export async function editFile(page, account) {
  await signInAndOpen(page, account, REPO);
  await page.getByRole("link", { name: EDIT.file }).click();
  await reaches(page, (path) => path.endsWith(EDIT.file));
  await page.getByRole("link", { name: "Edit File" }).click();
  // The editor indents whatever is typed or filled, but not what is pasted.
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("textbox", { name: "Editor content" }).press("ControlOrMeta+a");
  await page.evaluate((text) => navigator.clipboard.writeText(text), EDIT.text);
  await page.keyboard.press("ControlOrMeta+v");
  await page.getByPlaceholder(`Update ${EDIT.file}`).fill(EDIT.message);
  await page.getByLabel("Create a new branch for this commit").check();
  await page.getByTitle("Name the new branch for this commit").fill(EDIT.branch);
  await button(page, "Propose file change").click();
  await reaches(page, (path) => path.includes(EDIT.branch));
  await sees(page, EDIT.message);
}

/** @param {Page} page */
export async function settings(page, account) {
  await signInAndOpen(page, account, `${REPO}/settings`);
  await page.getByLabel("Description").fill(SETTINGS.description);
  await page.getByLabel("Website").fill(SETTINGS.website);
  await follow(page, button(page, "Update Settings").first());
  await sees(page, "settings have been updated");
  await page.getByLabel("Enable Repository Wiki").uncheck();
  await button(page, "Update Settings").nth(1).click();
  await page.getByRole("link", { name: "Wiki", exact: true }).waitFor({ state: "hidden" });
  await page.getByRole("link", { name: "Collaborators" }).click();
  await page.getByPlaceholder("Search users").fill(SETTINGS.collaborator);
  await button(page, "Add Collaborator").click();
  await sees(page, "collaborator has been added");
}

/** @param {Page} page */
export async function release(page, account) {
  await signInAndOpen(page, account, `${REPO}/releases`);
  await follow(page, page.getByRole("link", { name: "New Release" }));
  await page.getByLabel("Tag name").fill(RELEASE.tag);
  await page.getByLabel("Release title").fill(RELEASE.title);
  await page.getByPlaceholder("Describe this release").fill(RELEASE.notes);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Drop files or click here to upload.").click()]);
  await chooser.setFiles(RELEASE.file);
  await sees(page, "Copy link");
  await page.getByLabel("Mark as Pre-Release").check();
  await button(page, "Publish Release").click();
  await reaches(page, (path) => !path.endsWith("/new"));
  await sees(page, RELEASE.title);
  await sees(page, RELEASE.file);
}

/** @param {Page} page */
export async function deleteUser(page, account) {
  await signInAndOpen(page, account, "/-/admin/users");
  const users = await page.getByRole("row").allInnerTexts();
  await follow(page, page.getByRole("row", { name: email(LEAVER) }).getByRole("link", { name: "Edit" }));
  await button(page, "Delete User Account").click();
  await button(page, "Yes").click();
  await sees(page, "has been deleted");
  await page.getByText(email(LEAVER)).waitFor({ state: "hidden" });
  return { users };
}
