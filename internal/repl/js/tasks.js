// The global `errand`: whole tasks, from a script.

/** @param {any} task an id, or a result */
function taskIDOf(task) {
  return needText("the task's id", task?.task_id ?? task);
}

/** @param {{inputs?: Record<string, unknown>}} [options] @returns {object} with the inputs as text */
function taskOptions(options = {}) {
  const inputs = Object.entries(options.inputs ?? {}).map(([name, value]) => [name, typeof value === "number" || typeof value === "boolean" ? String(value) : value]);
  return { ...options, inputs: Object.fromEntries(inputs) };
}

function errandTasks() {
  return {
    /** @param {string | object} contract @param {object} [options] */
    run: async (contract, options) => later("run", { contract: typeof contract === "string" ? contract : JSON.stringify(contract), options: taskOptions(options) }),
    /** @param {unknown} task @param {object} [repair] */
    resume: async (task, repair) => later("resume", { id: taskIDOf(task), options: taskOptions(repair) }),
    status: async (/** @type {unknown} */ task) => later("status", { id: taskIDOf(task) }),
    cancel: async (/** @type {unknown} */ task) => later("cancel", { id: taskIDOf(task) }),
    tab: async (/** @type {unknown} */ task) => tabOfTask(taskIDOf(task)),
  };
}
