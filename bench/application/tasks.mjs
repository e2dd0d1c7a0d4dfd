// Joins each task's contract, script and check, for any of the real applications.

/** @import {Task} from "../types.mjs" */
/** @typedef {{base: string, name: string, password: string}} Account */
/** @typedef {Record<string, Pick<Task, "reset" | "check">>} Outcomes */

/** One key of each item, sorted. @param {object[] | null} list @param {string} key */
export const pluck = (list, key) => (list ?? []).map((item) => item[key]).sort();

/**
 * `contracts` and the module at `scripts` export each task under its key in `outcomes`.
 * A contract begins at `contracts.START`, with the steps of `contracts.signIn`.
 * @param {string} application
 * @param {{account: Account, outcomes: Outcomes, contracts: Record<string, any>, scripts: URL}} parts
 * @returns {Task[]}
 */
export function signedInTasks(application, { account, outcomes, contracts, scripts }) {
  return Object.entries(outcomes).map(([name, outcome]) => ({
    name: `${application}-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    contract: {
      ...contracts[name],
      start: account.base + contracts.START,
      inputs: { password: { value: account.password, secret: true } },
      steps: [...contracts.signIn(account.name), ...contracts[name].steps],
    },
    script: { module: scripts.href, name, args: account },
    primed: true,
    ...outcome,
  }));
}
