// The account of a scripted agent: the time inside its tools, and the tokens that a model would have handled.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export class Conversation {
  #ms = 0;
  #context;
  #tokens = 0;
  #turns = 0;

  /** @param {string} instructions what the model must know of the tool before its first turn */
  constructor(instructions) {
    this.#context = countTokens(instructions);
  }

  /**
   * One reply of the model: it reads everything so far, and writes calls. Their results join the context afterwards.
   * @param {(call: (request: string, tool: () => Promise<{ms: number, text: string}>) => Promise<string>) => Promise<unknown>} calls
   */
  async turn(calls) {
    let results = 0;
    await calls(async (request, tool) => {
      const { ms, text } = await tool();
      this.#ms += ms;
      this.#context += countTokens(request);
      results += countTokens(text);
      return text;
    });
    this.#tokens += this.#context;
    this.#context += results;
    this.#turns++;
  }

  /** Adds the turn that reads the last result and answers. @returns {import("../types.mjs").Sample} */
  end() {
    return { ms: this.#ms, tokens: this.#tokens + this.#context, turns: this.#turns + 1 };
  }
}
