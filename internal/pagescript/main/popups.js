// Blocks the pop-ups that nobody asked for. The headless shell has no blocker, and any
// browser lets one through just after an action, which the task would then follow.

function blockPopups() {
  wrap(window, "open", (native, self, args) => {
    const ownDoing = (running ? running.action : lastAction) === 0;
    const unasked = ownDoing && (running?.recurring || !navigator.userActivation?.isActive);
    const newTab = !args[1] || args[1] === "_blank";
    return unasked && newTab ? null : apply(native, self, args);
  });
}
