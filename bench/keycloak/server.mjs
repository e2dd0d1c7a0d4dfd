// Installs Keycloak and runs it on loopback, with its database in memory.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { answers, cached, client, unusedAddress } from "../application/server.mjs";

const VERSION = "26.0.7"; // the tasks rely on its wording and markup
const DAY_SECONDS = 86_400;
export const ADMIN = { name: "nora", password: "only-for-the-benchmark" };

function install() {
  // Keycloak rebuilds itself in place for its kind of database, so this copy serves nothing else.
  const folder = cached("keycloak-in-memory");
  const program = path.join(folder, `keycloak-${VERSION}`, "bin", "kc.sh");
  if (!fs.existsSync(program)) {
    fs.mkdirSync(folder, { recursive: true });
    const run = (tool, ...args) => execFileSync(tool, args, { cwd: folder, stdio: ["ignore", 2, 2] });
    const archive = `keycloak-quarkus-dist-${VERSION}.tar.gz`;
    try {
      run("mvn", "--batch-mode", "--quiet", "dependency:copy", `-Dartifact=org.keycloak:keycloak-quarkus-dist:${VERSION}:tar.gz`, "-DoutputDirectory=.");
    } catch (error) {
      throw new Error(`Maven and Java 17 are needed to install Keycloak: ${error.message}`, { cause: error });
    }
    run("tar", "--extract", "--file", archive);
    fs.rmSync(path.join(folder, archive));
  }
  return program;
}

/** @param {string} origin */
async function signIn(origin) {
  const form = new URLSearchParams({ client_id: "admin-cli", grant_type: "password", username: ADMIN.name, password: ADMIN.password });
  const response = await fetch(`${origin}/realms/master/protocol/openid-connect/token`, { method: "POST", body: form });
  return response.ok ? client(`${origin}/admin/realms`, `Bearer ${(await response.json()).access_token}`) : undefined;
}

/** @param {import("../application/server.mjs").Launch} launch */
export async function startKeycloak(launch) {
  const program = install();
  const base = await unusedAddress();
  const env = {
    ...process.env, KC_BOOTSTRAP_ADMIN_USERNAME: ADMIN.name, KC_BOOTSTRAP_ADMIN_PASSWORD: ADMIN.password,
    // The optimising compiler would go on taking the processor for many rounds.
    JAVA_OPTS_APPEND: "-XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true",
  };
  const isUp = answers(new URL("/realms/master", base));
  await launch(program, ["start-dev", "--db=dev-mem", `--http-host=${base.hostname}`, `--http-port=${base.port}`], { env },
    async () => (await isUp()) && Boolean(await signIn(base.origin)));
  // A token that lasts the run; and a cheap hash, or signing in would hide the differences between the contenders.
  await (await signIn(base.origin))("PUT", "/master", {
    accessTokenLifespan: DAY_SECONDS, ssoSessionIdleTimeout: DAY_SECONDS, passwordPolicy: "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)",
  });
  return { base: base.origin, signIn: () => signIn(base.origin) };
}
