// Joins each Gitea task's contract, script, turns and check.
import * as contracts from "./contracts.mjs";
import { ADMIN } from "./server.mjs";
import * as agent from "./turns.mjs";

const module = new URL("scripts.mjs", import.meta.url).href;

/** @param {Awaited<ReturnType<typeof import("./site.mjs").serveGitea>>} site @returns {import("../types.mjs").Task[]} */
export function giteaTasks({ base, outcomes }) {
  const account = { base, ...ADMIN };
  return Object.entries(outcomes).map(([name, outcome]) => ({
    name: `gitea-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    contract: {
      ...contracts[name],
      start: `${base}/user/login`,
      inputs: { password: { value: ADMIN.password, secret: true } },
      steps: [...contracts.signIn(ADMIN.name), ...contracts[name].steps],
    },
    script: { module, name, args: account },
    turns: agent.signedIn(account, agent[name]),
    shows: agent[name].shows,
    primed: true,
    ...outcome,
  }));
}
