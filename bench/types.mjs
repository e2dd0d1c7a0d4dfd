// The shapes that workloads, peers and the report share.

/**
 * @typedef {object} Env
 * @property {string} bin errand
 * @property {string} [baseline] another errand to compare it with
 * @property {boolean} [verbose] whether to show errand's steps
 * @property {string} browser the one browser binary that everything drives
 * @property {string} scratch a folder that is removed at the end
 * @property {string} work the folder that tasks run in
 */

/**
 * One job, written once for each kind of peer.
 * @typedef {object} Task
 * @property {string} name
 * @property {object} contract for errand
 * @property {{module: string, name: string, args: object}} [script] an exported `(page, args, step)`, for Playwright
 * @property {Action[][]} [turns] for an agent, which looks at the page after each turn
 * @property {string} [shows] text in the agent's last look
 * @property {string} [stop] the reason with which errand must stop, if it is not to complete
 * @property {() => Promise<void>} reset puts the application back as it was
 * @property {(outputs?: Record<string, any>) => Promise<void>} check throws unless the application has the outcome
 * @property {Partial<Sample>} [timing] what the page itself measured in the last run
 * @property {boolean} [primed] whether it needs an unmeasured run first, to fill the application's caches
 */

/**
 * `do` is open, fill, select, check, uncheck, click, paste, upload, waitFor or waitText. `via` opens an upload's
 * file chooser, and `loads` is an element of the page that a click leads to.
 * @typedef {{do: string, css?: string, value?: string, via?: string, loads?: string}} Action
 */

/**
 * @typedef {object} Sample
 * @property {number} ms
 * @property {number} [firstLook] from the end of parsing to the first input, by the page's clock
 * @property {number[]} [steps] each step's time, after the first load
 * @property {number} [perStep] from the first load to the last step's end, divided by the steps
 * @property {number} [tokens] cumulative
 * @property {number} [turns]
 * @property {Record<string, any>} [outputs]
 */

/** @typedef {{run: (task: Task) => Promise<Sample>, close: () => Promise<void>}} Contender */

/** Task name → contender name → what it measured. @typedef {Record<string, Record<string, Cell>>} Results */
/** @typedef {{samples: Sample[], error?: string}} Cell */

export {};
