package gateway

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// TestGitea runs the benchmark's contracts unchanged, and asks Gitea's own API what happened.
func TestGitea(t *testing.T) {
	names := strings.Fields(os.Getenv("ERRAND_TEST_GITEA"))
	if len(names) == 0 {
		t.Skip(`set ERRAND_TEST_GITEA="create-repo open-issue" to install Gitea and run those tasks`)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	a := startApp(t, true, "XDG_CACHE_HOME="+cache)
	folders, _ := json.Marshal([]string{filepath.Join(testkit.Root(), "bench", "gitea"), t.TempDir(), a.home.Work})
	_, err = a.call(fmt.Sprintf(`const [bench, scratch, work] = %s;
		globalThis.gitea = await (await load(bench + "/site.mjs")).serveGitea({scratch, work});
		globalThis.tasks = (await load(bench + "/tasks.mjs")).giteaTasks(gitea)`, folders))
	a.must(err)
	defer a.want(`await gitea.close()`, "")
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			a := a.on(t, nil)
			a.want(fmt.Sprintf(`globalThis.task = tasks.find(each => each.name == "gitea-%s"); await host.context.clearCookies(); await task.reset()`, name), "")
			r := a.task(`run(browser, task.contract, {chooser: "none"})`, "")
			a.want(`await task.check(last.outputs)`, "")
			t.Logf("%d steps, %d actions, %d ms", r.StepsDone, r.Usage.Actions, r.Usage.MS)
		})
	}
}
