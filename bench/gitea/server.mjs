// Installs Gitea and runs a throw-away copy on loopback, offline.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../process.mjs";

const VERSION = "1.25.5"; // the tasks rely on its wording and markup
export const ADMIN = { name: "nora", password: "only-for-the-benchmark" };

function install() {
  const prefix = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "errand-apps", `gitea-${VERSION}`);
  if (!fs.existsSync(path.join(prefix, "bin", "gitea"))) {
    try {
      execFileSync("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", `gitea=${VERSION}`], { stdio: ["ignore", 2, 2] });
    } catch (error) {
      throw new Error(`micromamba is needed to install Gitea: ${error.message}`, { cause: error });
    }
  }
  return path.join(prefix, "bin");
}

async function unusedPort() {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function configuration(folder, base) {
  const sections = {
    DEFAULT: { WORK_PATH: folder, RUN_USER: os.userInfo().username, I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: true },
    server: { HTTP_ADDR: base.hostname, HTTP_PORT: base.port, ROOT_URL: base.href, OFFLINE_MODE: true, DISABLE_SSH: true },
    database: { DB_TYPE: "sqlite3", SQLITE_JOURNAL_MODE: "WAL" },
    // A cheap hash, or signing in would hide the differences between the contenders.
    security: { INSTALL_LOCK: true, PASSWORD_HASH_ALGO: "pbkdf2_v1" },
    oauth2: { ENABLED: false },
    openid: { ENABLE_OPENID_SIGNIN: false },
    picture: { DISABLE_GRAVATAR: true, ENABLE_FEDERATED_AVATAR: false },
    "cron.update_checker": { ENABLED: false },
    log: { LEVEL: "Error" },
  };
  return Object.entries(sections).flatMap(([name, keys]) => [`[${name}]`, ...Object.entries(keys).map((pair) => pair.join(" = "))]).join("\n");
}

/** Calls the REST API as the administrator. What is not there comes back as null. */
const client = (origin, token) => async (method, route, body) => {
  const headers = { authorization: `token ${token}`, "content-type": "application/json" };
  const response = await fetch(route.startsWith("/") ? `${origin}/api/v1${route}` : route, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  if (response.status === 404 && !body) return null;
  if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${text}`);
  return text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
};

/** @param {string} folder where it keeps everything */
export async function startGitea(folder) {
  const bin = install();
  const base = new URL(`http://127.0.0.1:${await unusedPort()}`);
  const [gitea, ini] = [path.join(bin, "gitea"), path.join(folder, "app.ini")];
  fs.mkdirSync(folder);
  fs.writeFileSync(ini, configuration(folder, base));
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, HOME: folder, USER: os.userInfo().username, GITEA_WORK_DIR: folder };
  const server = spawn(gitea, ["web", "--config", ini], { env, stdio: ["ignore", "ignore", 2] });
  const exited = once(server, "exit");
  async function close() {
    server.kill("SIGKILL"); // its data is thrown away
    await exited;
  }
  try {
    const deadline = Date.now() + 60_000;
    while (!(await fetch(new URL("/api/healthz", base)).catch(() => null))?.ok) {
      if (server.exitCode !== null || Date.now() > deadline) throw new Error("Gitea did not start");
      await sleep(100);
    }
    const { stdout } = await timed(gitea, ["admin", "user", "create", "--config", ini, "--admin", "--access-token", "--must-change-password=false",
      "--username", ADMIN.name, "--password", ADMIN.password, "--email", `${ADMIN.name}@garden.example`], { env });
    return { base: base.origin, api: client(base.origin, stdout.match(/[0-9a-f]{40}/)[0]), close };
  } catch (error) {
    await close();
    throw error;
  }
}
