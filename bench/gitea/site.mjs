// A seeded Gitea, and for each task how to undo it and how to tell that it was done.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { withServers } from "../application/server.mjs";
import { pluck } from "../application/tasks.mjs";
import { EDIT, email, ISSUE, LEAVER, NEW_REPO, RELEASE, REPO, SETTINGS } from "./facts.mjs";
import { ADMIN, startGitea } from "./server.mjs";

const GARDEN = `/repos${REPO}`;
const COMPOST = `/repos/${ADMIN.name}/${NEW_REPO.name}`;
const WATERING = "beds:\n  minutes: 10\ndays: 2\n";
// Names come with look-alikes, so that a near miss fails its check.
const USERS = ["priya", "sam", "sammy", "tom", "tommy"];
const HELPERS = ["sam", "sammy"];

const addUser = (api, username) => api("POST", "/admin/users", { username, email: email(username), password: ADMIN.password });

async function seed(api) {
  for (const user of USERS) await addUser(api, user);
  await api("POST", "/user/repos", { name: path.basename(REPO), default_branch: "main" });
  const file = (name, text) => ({ operation: "create", path: name, content: btoa(text) });
  await api("POST", `${GARDEN}/contents`, { message: "Dig", files: [file("README.md", "# Garden\n\nWhat grows where.\n"), file(EDIT.file, WATERING)] });
  for (const user of HELPERS) await api("PUT", `${GARDEN}/collaborators/${user}`, { permission: "write" });
  for (const name of ["bug", "ladybug", "idea", "chore"]) await api("POST", `${GARDEN}/labels`, { name, color: "#338833" });
  for (const title of ["v2.0", "v2.1", "v2.10"]) await api("POST", `${GARDEN}/milestones`, { title });
  for (const title of ["Mend the gate", "Buy twine"]) await api("POST", `${GARDEN}/issues`, { title });
}

function outcomes(api) {
  const get = (route) => api("GET", route);
  const remove = (route) => api("DELETE", route);
  const newIssues = async () => (await get(`${GARDEN}/issues?state=all`)).filter((issue) => issue.number > 2);
  return {
    createRepo: {
      reset: () => remove(COMPOST),
      async check() {
        const repo = await get(COMPOST);
        assert.deepEqual([repo?.private, repo?.description, repo?.default_branch], [true, NEW_REPO.description, NEW_REPO.branch]);
        assert.match(await get(`${COMPOST}/raw/.gitignore`), /^# ---> Node$/m);
        assert.match(await get(`${COMPOST}/raw/LICENSE`), /^MIT License\n/);
      },
    },
    openIssue: {
      async reset() {
        for (const { number } of await newIssues()) await remove(`${GARDEN}/issues/${number}`);
      },
      async check(outputs) {
        const issues = (await newIssues()).map(({ title, body, labels, milestone, assignees }) =>
          ({ title, body, label: pluck(labels, "name").join(), milestone: milestone?.title, assignee: pluck(assignees, "login").join() }));
        assert.deepEqual(issues, [ISSUE]);
        if (outputs) assert.match(outputs.heading, new RegExp(ISSUE.title));
      },
    },
    editFile: {
      reset: () => remove(`${GARDEN}/branches/${EDIT.branch}`),
      async check() {
        const on = async (branch) => (await get(`${GARDEN}/raw/${EDIT.file}?ref=${branch}`))?.replaceAll("\r", "");
        assert.deepEqual([await on(EDIT.branch), await on("main")], [EDIT.text, WATERING]);
        assert.deepEqual((await get(`${GARDEN}/commits?sha=${EDIT.branch}`)).map(({ commit }) => commit.message.trim()), [EDIT.message, "Dig"]);
      },
    },
    settings: {
      async reset() {
        await api("PATCH", GARDEN, { description: "", website: "", has_wiki: true });
        await remove(`${GARDEN}/collaborators/${SETTINGS.collaborator}`);
      },
      async check() {
        const repo = await get(GARDEN);
        assert.deepEqual([repo.description, repo.website, repo.has_wiki, repo.has_issues], [SETTINGS.description, SETTINGS.website, false, true]);
        assert.deepEqual(pluck(await get(`${GARDEN}/collaborators`), "login"), [SETTINGS.collaborator, ...HELPERS]);
      },
    },
    release: {
      async reset() {
        for (const { id } of await get(`${GARDEN}/releases`)) await remove(`${GARDEN}/releases/${id}`);
        await remove(`${GARDEN}/tags/${RELEASE.tag}`);
      },
      async check() {
        const releases = await get(`${GARDEN}/releases`);
        assert.deepEqual(releases.map((each) => [each.tag_name, each.name, each.body, each.prerelease, each.draft, pluck(each.assets, "name")]),
          [[RELEASE.tag, RELEASE.title, RELEASE.notes, true, false, [RELEASE.file]]]);
        assert.equal(await get(releases[0].assets[0].browser_download_url), RELEASE.content);
      },
    },
    deleteUser: {
      reset: async () => (await get(`/users/${LEAVER}`)) ?? addUser(api, LEAVER),
      async check(outputs) {
        const everyone = [ADMIN.name, ...USERS];
        assert.deepEqual(pluck(await get("/admin/users"), "login"), everyone.filter((user) => user !== LEAVER));
        if (outputs) for (const user of everyone) assert.ok(JSON.stringify(outputs.users).includes(email(user)), `${user} was not read`);
      },
    },
  };
}

/** @param {import("../types.mjs").Env} env */
export const serveGitea = (env) => withServers(async (launch) => {
  const { base, api } = await startGitea(path.join(env.scratch, "gitea"), launch);
  await seed(api);
  fs.writeFileSync(path.join(env.work, RELEASE.file), RELEASE.content);
  return { base, outcomes: outcomes(api) };
});
