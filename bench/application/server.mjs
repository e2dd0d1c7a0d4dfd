// Runs a real application's server on loopback, and calls its API.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_LIMIT_MS = 600_000; // Keycloak takes minutes on a busy machine

/** @typedef {(method: string, route: string, body?: object) => Promise<any>} Api */

/** Where a download is kept between runs. @param {string} name */
export const cached = (name) => path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "errand-apps", name);

export async function unusedAddress() {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return new URL(`http://127.0.0.1:${port}`);
}

/** A probe for `launch`. @param {URL} url */
export const answers = (url) => () => fetch(url).then((response) => response.ok, () => false);

/**
 * @callback Launch starts a server, and returns once `isReady` says so
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 * @param {() => boolean | Promise<boolean>} isReady
 * @returns {Promise<void>}
 */

/**
 * Sets an application up. What `setUp` launches ends with `close`, or at once if it throws.
 * @template T @param {(launch: Launch) => Promise<T>} setUp @returns {Promise<T & {close: () => Promise<void>}>}
 */
export async function withServers(setUp) {
  const running = [];
  async function close() {
    for (const { server } of running) server.kill("SIGKILL"); // its data is thrown away
    await Promise.all(running.map(({ ended }) => ended));
  }
  /** @type {Launch} */
  async function launch(program, args, options, isReady) {
    const server = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    let said = "";
    const hear = (text) => (said = (said + text).slice(-2000));
    for (const pipe of [server.stdout, server.stderr]) pipe.on("data", hear);
    running.push({ server, ended: once(server, "exit").catch((error) => hear(error.message)) });
    const deadline = Date.now() + START_LIMIT_MS;
    do {
      await sleep(200);
      if (server.exitCode !== null || server.signalCode || Date.now() > deadline) throw new Error(`${program} did not start:\n${said}`);
    } while (!(await isReady()));
  }
  try {
    return { ...(await setUp(launch)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * A client of a JSON API. A route is a path below `root`, or a whole address. What is not there comes back as null.
 * @param {string} root @param {string} authorization @returns {Api}
 */
export const client = (root, authorization) => async (method, route, body) => {
  const headers = { authorization, "content-type": "application/json" };
  const response = await fetch(URL.canParse(route) ? route : root + route, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  if (response.status === 404 && !body) return null;
  if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${text}`);
  return text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
};
