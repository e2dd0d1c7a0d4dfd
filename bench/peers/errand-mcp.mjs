// errand as an agent uses it: one run_task call to the warm service.
import { Conversation } from "./conversation.mjs";
import { inHome, stop, warmHome } from "./errand.mjs";
import { connect } from "./mcp.mjs";

/** @param {import("../types.mjs").Env} env @returns {Promise<import("../types.mjs").Contender>} */
export async function start(env) {
  const server = await connect({ command: env.bin, args: ["mcp"], ...inHome(env, warmHome(env)) });
  return {
    async run({ contract }) {
      const conversation = new Conversation(server.instructions);
      const args = { contract, chooser: "none" };
      let answer;
      await conversation.turn(async (call) => (answer = await call(`run_task ${JSON.stringify(args)}`, () => server.call("run_task", args))));
      const { status, outputs } = JSON.parse(answer);
      if (status !== "completed") throw new Error(answer);
      return { ...conversation.end(), outputs };
    },
    async close() {
      await server.close();
      await stop(env, warmHome(env));
    },
  };
}
