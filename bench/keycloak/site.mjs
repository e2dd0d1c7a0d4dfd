// A seeded Keycloak, with how to reset and check each task through its API.
import assert from "node:assert/strict";
import { withServers } from "../application/server.mjs";
import { pluck, signedInTasks } from "../application/tasks.mjs";
import * as contracts from "./contracts.mjs";
import { CLIENT, MEMBER, REALM, USER } from "./facts.mjs";
import { ADMIN, startKeycloak } from "./server.mjs";

/** @import {Outcomes} from "../application/tasks.mjs" */

// Names come with look-alikes, so that a near miss fails its check. The member is not among the first ten, which the list shows.
const USERS = ["ada", "bram", "cleo", "dev", "edda", "finn", "gus", "hana", "ivo", "jun", MEMBER.username, "omari"];
const GROUPS = ["Packers", MEMBER.group, "Pickers-abroad"];
const SEED = {
  realm: REALM, enabled: true,
  users: USERS.map((username) => ({ username, email: `${username}@orchard.example`, enabled: true })),
  groups: GROUPS.map((name) => ({ name })),
};

/** @param {import("../application/server.mjs").Api} api @returns {Promise<Outcomes>} */
async function outcomes(api) {
  const get = (route) => api("GET", `/${REALM}/${route}`);
  const remove = (route) => api("DELETE", `/${REALM}/${route}`);
  /** Lists and removes what has been added since the seeding. */
  async function additions(kind) {
    const seeded = pluck(await get(kind), "id");
    const list = async () => (await get(kind)).filter(({ id }) => !seeded.includes(id));
    return { list, reset: async () => void (await Promise.all((await list()).map(({ id }) => remove(`${kind}/${id}`)))) };
  }
  const [users, clients, groups] = [await additions("users"), await additions("clients"), await get("groups")];
  const memberships = async () =>
    (await Promise.all(groups.map(async (group) => (await get(`groups/${group.id}/members`)).map((user) => ({ user, group }))))).flat();
  return {
    addUser: {
      reset: users.reset,
      async check() {
        assert.deepEqual((await users.list()).map(({ username, email, firstName, lastName }) => ({ username, email, firstName, lastName })), [USER]);
      },
    },
    createClient: {
      reset: clients.reset,
      async check() {
        assert.deepEqual((await clients.list()).map((each) => [each.clientId, each.name, each.publicClient, each.redirectUris]),
          [[CLIENT.clientId, CLIENT.name, false, [CLIENT.redirect]]]);
      },
    },
    joinGroup: {
      async reset() {
        for (const { user, group } of await memberships()) await remove(`users/${user.id}/groups/${group.id}`);
      },
      async check() {
        assert.deepEqual((await memberships()).map(({ user, group }) => ({ username: user.username, group: group.name })), [MEMBER]);
      },
    },
  };
}

export const serveKeycloak = () => withServers(async (launch) => {
  const { base, signIn } = await startKeycloak(launch);
  await (await signIn())("POST", "", SEED);
  // A token has no rights in a realm that is newer than itself.
  return { base, outcomes: await outcomes(await signIn()) };
});

/** @param {{base: string, outcomes: Outcomes}} site */
export const keycloakTasks = ({ base, outcomes }) =>
  signedInTasks("keycloak", { account: { base, ...ADMIN }, outcomes, contracts, scripts: new URL("scripts.mjs", import.meta.url) });
