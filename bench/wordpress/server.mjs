// Runs a throw-away copy of Debian's WordPress on loopback, offline, with a MariaDB of its own.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { answers, client, unusedAddress } from "../application/server.mjs";
import { timed } from "../process.mjs";

const SOURCE = "/usr/share/wordpress"; // 6.1 in Debian 12; the tasks rely on its wording and markup
const PACKAGES = "wordpress wordpress-theme-twentytwentythree mariadb-server php-cli php-cgi php-mysql php-xml php-mbstring";
export const ADMIN = { name: "nora", password: "only-for-the-benchmark" };

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {string} folder where it keeps everything @param {import("../application/server.mjs").Launch} launch */
export async function startWordPress(folder, launch) {
  if (!fs.existsSync(SOURCE)) throw new Error(`WordPress is not installed; run: apt-get install --no-install-recommends ${PACKAGES}`);
  const base = await unusedAddress();
  const [site, data, socket] = ["site", "data", "socket"].map((name) => path.join(folder, name));
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, BENCH_ORIGIN: base.origin, BENCH_SOCKET: socket };
  fs.mkdirSync(folder);

  const database = ["--no-defaults", `--datadir=${data}`, `--user=${os.userInfo().username}`, "--innodb-flush-log-at-trx-commit=0"];
  await timed("mariadb-install-db", [...database, "--auth-root-authentication-method=normal"], { env });
  await launch("mariadbd", [...database, `--socket=${socket}`, "--skip-networking"], { env }, () => fs.existsSync(socket));

  await timed("cp", ["--recursive", "--dereference", SOURCE, site]);
  fs.copyFileSync(here("wp-config.php"), path.join(site, "wp-config.php"));
  const { stdout: apiPassword } = await timed("php", [here("install.php"), ADMIN.name, ADMIN.password], { cwd: site, env });
  await launch("php", ["-d", "opcache.enable_cli=1", "-S", base.host], { cwd: site, env }, answers(new URL("/wp-login.php", base)));
  return { base: base.origin, api: client(`${base.origin}/wp-json/wp/v2`, `Basic ${btoa(`${ADMIN.name}:${apiPassword}`)}`) };
}
