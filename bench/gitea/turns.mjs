// The Gitea tasks as an ideal agent does them: it knows every selector, makes no mistakes,
// and takes a new turn only when a new page has to be seen.
import { EDIT, email, ISSUE, LEAVER, NEW_REPO, RELEASE, REPO, SETTINGS } from "./facts.mjs";

const open = (value) => ({ do: "open", value });
const fill = (css, value) => ({ do: "fill", css, value });
const check = (css) => ({ do: "check", css });
const waitFor = (css) => ({ do: "waitFor", css });
const waitText = (value) => ({ do: "waitText", value });
/** `loads` is an element of the page that the click leads to. */
const click = (css, loads) => ({ do: "click", css, loads });

/** Signs in, opens `path`, and goes on with `turns`. */
export const signedIn = ({ base, name, password }, { path, turns }) => [
  [open(`${base}/user/login`)],
  [fill("#user_name", name), fill("#password", password), click("form[action='/user/login'] button.primary", ".dashboard"), open(base + path)],
  ...turns,
];

function choose(field, option) {
  const dropdown = `.dropdown:has(> input[name=${field}])`;
  return [fill(`${dropdown} input.search`, option), click(`${dropdown} .item[data-value='${option}']`)];
}

export const createRepo = {
  path: "/repo/create",
  shows: "LICENSE",
  turns: [[
    fill("#repo_name", NEW_REPO.name), check("[name=private]"), fill("#description", NEW_REPO.description),
    ...choose("gitignores", NEW_REPO.gitignore), ...choose("license", NEW_REPO.license),
    check("[name=auto_init]"), fill("#default_branch", NEW_REPO.branch), click(".new-repo button.primary", "#repo-files-table"),
  ]],
};

const combo = (field) => `.issue-sidebar-combo:has(input[name=${field}])`;
const menu = (field) => click(`${combo(field)} > .dropdown > a`);
// The ids follow from the order of seeding.
const entry = (field, id) => click(`${combo(field)} .menu .item[data-value='${id}']`);

export const openIssue = {
  path: `${REPO}/issues`,
  shows: ISSUE.title,
  turns: [
    [click(".issue-list-new", "#issue_title")],
    [
      fill("#issue_title", ISSUE.title), fill("textarea[name=content]", ISSUE.body),
      menu("label_ids"), entry("label_ids", 1), click("#issue_title"),
      menu("milestone_id"), entry("milestone_id", 2),
      menu("assignee_ids"), entry("assignee_ids", 3), click("#issue_title"),
      click("#new-issue button.primary", "#issue-title-display"),
    ],
  ],
};

export const editFile = {
  path: REPO,
  shows: EDIT.message,
  turns: [
    [click(`#repo-files-table a[title='${EDIT.file}']`, ".file-view")],
    [click(".file-actions a[href*='/_edit/']", ".monaco-editor .view-line")],
    [
      { do: "paste", css: ".monaco-editor .view-lines", value: EDIT.text },
      fill("[name=commit_summary]", EDIT.message), check("[value=commit-to-new-branch]"), fill("[name=new_branch_name]", EDIT.branch),
      click("#commit-button", ".repository.compare"),
    ],
  ],
};

const update = (action) => `form:has(> input[name=action][value=${action}]) button.primary`;

export const settings = {
  path: `${REPO}/settings`,
  shows: SETTINGS.collaborator,
  turns: [
    [fill("#description", SETTINGS.description), fill("#website", SETTINGS.website), click(update("update"), ".flash-success")],
    [
      { do: "uncheck", css: "[name=enable_wiki]" }, click(update("advanced"), "[name=enable_wiki]:not([checked])"),
      click("a[href$='/settings/collaboration']", "#search-user-box"),
    ],
    [fill("[name=collaborator]", SETTINGS.collaborator), click("#repo-collab-form button", ".flash-success")],
  ],
};

export const release = {
  path: `${REPO}/releases`,
  shows: RELEASE.title,
  turns: [
    [click("a.button[href*='/releases/new']", ".dz-button")],
    [
      fill("#tag-name", RELEASE.tag), fill("[name=title]", RELEASE.title), fill("textarea[name=content]", RELEASE.notes),
      { do: "upload", css: ".dz-hidden-input", via: ".dz-button", value: RELEASE.file }, waitText("Copy link"),
      check("[name=prerelease]"), click(".new.release form button.primary", "#release-list"),
    ],
  ],
};

export const deleteUser = {
  path: "/-/admin/users",
  shows: "tommy",
  turns: [
    [click("tbody tr:nth-child(5) a[href$='/edit']", `[value='${email(LEAVER)}']`)],
    [click("[data-modal='#delete-user-modal']"), waitFor("#delete-user-modal.active")],
    [click("#delete-user-modal .ok", ".flash-success")],
  ],
};
