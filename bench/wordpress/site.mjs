// A seeded WordPress, with how to reset and check each task through its API.
import assert from "node:assert/strict";
import path from "node:path";
import { withServers } from "../application/server.mjs";
import { pluck, signedInTasks } from "../application/tasks.mjs";
import * as contracts from "./contracts.mjs";
import { POST, REPLY, USER } from "./facts.mjs";
import { ADMIN, startWordPress } from "./server.mjs";

/** @import {Api} from "../application/server.mjs" */
/** @import {Outcomes} from "../application/tasks.mjs" */

// Names come with look-alikes, so that a near miss fails its check.
const CATEGORIES = ["Grafting", POST.category, "Harvest tools"];
const QUESTIONS = ["When do you prune plums?", REPLY.to, "Can medlars be grafted on hawthorn?"];
const FIRST_POST = 1; // which WordPress makes itself
// The editor remembers its open panels. These are those of someone who has seen its tour.
const PREFERENCES = { "core/edit-post": { welcomeGuide: false } };

/** @param {Api} api @returns {Promise<{category: number, question: number}>} the ids that the tasks must choose */
async function seed(api) {
  const ids = {};
  for (const name of CATEGORIES) ids[name] = (await api("POST", "/categories", { name })).id;
  for (const [i, content] of QUESTIONS.entries()) {
    const comment = { post: FIRST_POST, content, status: "hold", author_name: `Reader ${i + 1}`, author_email: `reader${i + 1}@orchard.example` };
    ids[content] = (await api("POST", "/comments", comment)).id;
  }
  return { category: ids[POST.category], question: ids[REPLY.to] };
}

/** @param {Api} api @returns {Outcomes} */
function outcomes(api, { category, question }) {
  const list = (kind, query) => api("GET", `/${kind}?context=edit&${query}`);
  async function remove(kind, items, query = "") {
    for (const { id } of items) await api("DELETE", `/${kind}/${id}?force=true${query}`);
  }
  const newPosts = () => list("posts", `status=any&exclude=${FIRST_POST}`);
  const replies = () => list("comments", "status=all&parent_exclude=0");
  const newUsers = () => list("users", "exclude=1");
  return {
    publishPost: {
      async reset() {
        await remove("posts", await newPosts());
        await api("POST", "/users/me", { meta: { persisted_preferences: PREFERENCES } });
      },
      async check() {
        const posts = (await newPosts()).map((post) => [post.title.raw, post.content.rendered.trim(), post.status, post.categories]);
        assert.deepEqual(posts, [[POST.title, `<p>${POST.body}</p>`, "publish", [category]]]);
      },
    },
    answerComment: {
      async reset() {
        await remove("comments", await replies());
        await api("POST", `/comments/${question}`, { status: "hold" });
      },
      async check() {
        assert.deepEqual((await replies()).map((reply) => [reply.parent, reply.content.raw, reply.status]), [[question, REPLY.text, "approved"]]);
        assert.deepEqual(pluck(pluck(await list("comments", "status=hold"), "content"), "raw"), QUESTIONS.filter((each) => each !== REPLY.to).sort());
      },
    },
    addUser: {
      reset: async () => remove("users", await newUsers(), "&reassign=false"),
      async check() {
        assert.deepEqual((await newUsers()).map((user) => [user.username, user.email, user.first_name, user.last_name, user.roles]),
          [[USER.username, USER.email, USER.firstName, USER.lastName, [USER.role.toLowerCase()]]]);
      },
    },
  };
}

/** @param {import("../types.mjs").Env} env */
export const serveWordPress = (env) => withServers(async (launch) => {
  const { base, api } = await startWordPress(path.join(env.scratch, "wordpress"), launch);
  return { base, outcomes: outcomes(api, await seed(api)) };
});

/** @param {{base: string, outcomes: Outcomes}} site */
export const wordPressTasks = ({ base, outcomes }) =>
  signedInTasks("wordpress", { account: { base, ...ADMIN }, outcomes, contracts, scripts: new URL("scripts.mjs", import.meta.url) });
