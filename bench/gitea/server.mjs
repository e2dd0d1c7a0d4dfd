// Installs Gitea and runs a throw-away copy on loopback, offline.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { answers, cached, client, unusedAddress } from "../application/server.mjs";
import { timed } from "../process.mjs";

const VERSION = "1.25.5"; // the tasks rely on its wording and markup
export const ADMIN = { name: "nora", password: "only-for-the-benchmark" };

function install() {
  const prefix = cached(`gitea-${VERSION}`);
  if (!fs.existsSync(path.join(prefix, "bin", "gitea"))) {
    try {
      execFileSync("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", `gitea=${VERSION}`], { stdio: ["ignore", 2, 2] });
    } catch (error) {
      throw new Error(`micromamba is needed to install Gitea: ${error.message}`, { cause: error });
    }
  }
  return path.join(prefix, "bin");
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

/** @param {string} folder where it keeps everything @param {import("../application/server.mjs").Launch} launch */
export async function startGitea(folder, launch) {
  const bin = install();
  const base = await unusedAddress();
  const [gitea, ini] = [path.join(bin, "gitea"), path.join(folder, "app.ini")];
  fs.mkdirSync(folder);
  fs.writeFileSync(ini, configuration(folder, base));
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, HOME: folder, USER: os.userInfo().username, GITEA_WORK_DIR: folder };
  await launch(gitea, ["web", "--config", ini], { env }, answers(new URL("/api/healthz", base)));
  const { stdout } = await timed(gitea, ["admin", "user", "create", "--config", ini, "--admin", "--access-token", "--must-change-password=false",
    "--username", ADMIN.name, "--password", ADMIN.password, "--email", `${ADMIN.name}@garden.example`], { env });
  return { base: base.origin, api: client(`${base.origin}/api/v1`, `token ${stdout.match(/[0-9a-f]{40}/)[0]}`) };
}
