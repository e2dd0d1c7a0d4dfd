// Joins each Gitea task's contract, script, turns and check.
import { signedInTasks } from "../application/tasks.mjs";
import * as contracts from "./contracts.mjs";
import { ADMIN } from "./server.mjs";
import * as agent from "./turns.mjs";

/** @param {Awaited<ReturnType<typeof import("./site.mjs").serveGitea>>} site @returns {import("../types.mjs").Task[]} */
export function giteaTasks({ base, outcomes }) {
  const account = { base, ...ADMIN };
  return signedInTasks("gitea", { account, outcomes, contracts, scripts: new URL("scripts.mjs", import.meta.url) }).map((task) => {
    const byAgent = agent[task.script.name];
    return { ...task, turns: agent.signedIn(account, byAgent), shows: byAgent.shows };
  });
}
