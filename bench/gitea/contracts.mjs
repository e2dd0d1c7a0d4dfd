// The Gitea tasks as contracts. Each runs after signing in.
import { EDIT, email, ISSUE, LEAVER, NEW_REPO, RELEASE, REPO, SETTINGS } from "./facts.mjs";

export const START = "/user/login";

export const signIn = (user) => [
  { fill: "Username", value: user },
  { fill: "Password", value: "{{password}}" },
  { click: { role: "button", name: "Sign In" }, effect: "submit", expect: { title: "Dashboard" } },
];

export const createRepo = {
  goal: "Create a private repository with a .gitignore and a licence",
  steps: [
    { goto: "/repo/create" },
    { fill: "Repository Name", value: NEW_REPO.name },
    { check: "Make repository private" },
    { fill: "Description", value: NEW_REPO.description },
    { select: ".gitignore", value: NEW_REPO.gitignore },
    { select: "License", value: NEW_REPO.license },
    { check: "Initialize Repository" },
    { fill: "Default Branch", value: NEW_REPO.branch },
    { click: "Create Repository", effect: "submit" },
  ],
  success: [{ url: `/${NEW_REPO.name}` }, { text: NEW_REPO.description }],
};

export const openIssue = {
  goal: "Report the leak, with a label, a milestone and an assignee",
  steps: [
    { goto: `${REPO}/issues` },
    { click: "New Issue" },
    { fill: "Title", value: ISSUE.title },
    { fill: "Leave a comment", value: ISSUE.body },
    // These menus close only on a click elsewhere.
    ...["Labels", ISSUE.label, "Title", "Milestone", ISSUE.milestone, "Assignees", ISSUE.assignee, "Title"].map((click) => ({ click })),
    { click: "Create Issue", effect: "submit", expect: { text: ISSUE.title } },
    { read: { role: "heading", nth: 1 }, as: "heading" },
  ],
  success: [{ not: { url: "/issues/new" } }, { text: ISSUE.title }],
};

export const editFile = {
  goal: "Change the watering plan on a new branch",
  steps: [
    { goto: REPO },
    { click: EDIT.file, expect: { url: EDIT.file } },
    { click: "Edit File" },
    { fill: "Editor content", value: EDIT.text },
    { fill: `Update ${EDIT.file}`, value: EDIT.message },
    { check: "Create a new branch for this commit" },
    { fill: "Name the new branch for this commit", value: EDIT.branch },
    { click: "Propose file change", effect: "submit" },
  ],
  success: [{ url: EDIT.branch }, { text: EDIT.message }],
};

export const settings = {
  goal: "Describe the repository, turn its wiki off and add a collaborator",
  steps: [
    { goto: `${REPO}/settings` },
    { fill: "Description", value: SETTINGS.description },
    { fill: "Website", value: SETTINGS.website },
    { click: { name: "Update Settings", nth: 1 }, effect: "submit", expect: { text: "settings have been updated" } },
    { uncheck: "Enable Repository Wiki" },
    { click: { name: "Update Settings", nth: 2 }, effect: "submit", expect: { absent: { role: "link", name: "Wiki" } } },
    { click: "Collaborators" },
    { fill: "Search users", value: SETTINGS.collaborator },
    { click: "Add Collaborator", effect: "submit" },
  ],
  success: [{ text: "collaborator has been added" }],
};

export const release = {
  goal: "Publish a pre-release with an attachment",
  scope: { read: ["."], effects: ["none", "local", "submit", "publish"] },
  steps: [
    { goto: `${REPO}/releases` },
    { click: "New Release" },
    { fill: "Tag name", value: RELEASE.tag },
    { fill: "Release title", value: RELEASE.title },
    { fill: "Describe this release", value: RELEASE.notes },
    { upload: "Drop files or click here to upload.", value: RELEASE.file, expect: { text: "Copy link" } },
    { check: "Mark as Pre-Release" },
    { click: "Publish Release", effect: "publish" },
  ],
  success: [{ not: { url: "/releases/new" } }, { text: RELEASE.title }, { text: RELEASE.file }],
};

export const deleteUser = {
  goal: "List the accounts and delete one",
  scope: { effects: ["none", "local", "submit", "delete"] },
  steps: [
    { goto: "/-/admin/users" },
    { read: { role: "table" }, as: "users" },
    { click: { name: "Edit", within: email(LEAVER) } },
    { click: "Delete User Account" },
    { click: "Yes", effect: "delete" },
  ],
  success: [{ text: "has been deleted" }, { not: { text: email(LEAVER) } }],
};
