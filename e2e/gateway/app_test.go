// Package gateway tests the gateway under Node, against a stand-in for the desktop app's browser API.
package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/surface/host"
	"github.com/errand-gui/errand/internal/testkit"
)

// An app is the stand-in, with the module that `errand gateway` prints imported in its REPL.
type app struct {
	*testing.T
	home    *testkit.Home
	site    *testkit.Site
	orders  io.WriteCloser
	answers *json.Decoder
}

func startApp(t *testing.T, cdp bool, env ...string) *app {
	if _, err := os.Stat(filepath.Join(testkit.Root(), "node_modules", "playwright-core")); err != nil {
		testkit.Lacks(t, err)
	}
	// errand itself is given no browser to launch.
	a := &app{T: t, home: testkit.NewHome(t).With(t, append(env, "ERRAND_BROWSER="+filepath.Join(t.TempDir(), "none"))...)}
	module := a.home.Write(t, "errand-gateway.mjs", a.home.Errand(t, "gateway").Stdout)
	cmd := exec.Command(testkit.Program(t, "node"), filepath.Join(testkit.Root(), "e2e", "gateway", "testdata", "repl.mjs"), module, testkit.Browser(t, false), fmt.Sprint(cdp))
	cmd.Dir, cmd.Env, cmd.Stderr = a.home.Work, a.home.Env, os.Stderr
	var err error
	a.orders, err = cmd.StdinPipe()
	a.must(err)
	answers, err := cmd.StdoutPipe()
	a.must(err)
	a.must(cmd.Start())
	a.answers = json.NewDecoder(answers)
	t.Cleanup(func() {
		a.want(`return [host.late, [...host.commands].filter(name => name != "Network.enable")]`, "[[],[]]")
		a.orders.Close()
		a.must(cmd.Wait())
	})
	return a
}

// on is the same app, for a subtest with a site of its own.
func (a *app) on(t *testing.T, site *testkit.Site) *app {
	other := *a
	other.T, other.site = t, site
	return &other
}

func (a *app) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *app) send(order map[string]any) (json.RawMessage, error) {
	var answer api.HostAnswer
	err := json.NewEncoder(a.orders).Encode(order)
	if err == nil {
		err = a.answers.Decode(&answer)
	}
	if answer.Error != "" {
		err = &host.Failure{Message: answer.Error}
	}
	return answer.Value, err
}

// Ask and Over make the app a host.Link.
func (a *app) Ask(_ context.Context, request any) (json.RawMessage, error) {
	return a.send(map[string]any{"request": request})
}

func (a *app) Over() bool { return false }

// call makes one tool call.
func (a *app) call(code string) (json.RawMessage, error) {
	if a.site != nil {
		code = a.site.Expand(code)
	}
	return a.send(map[string]any{"code": code})
}

func (a *app) want(code, want string) {
	a.Helper()
	if got, err := a.call(code); err != nil || string(got) != want {
		a.Errorf("%s\ngave %s, %v; want %s", code, got, err, want)
	}
}

type result struct {
	api.Result
	More bool
}

// stretch makes one call of the gateway.
func (a *app) stretch(call string) (r result) {
	a.Helper()
	raw, err := a.call("return globalThis.last = await gateway." + call)
	a.must(err)
	a.must(json.Unmarshal(raw, &r))
	return r
}

// task makes a call, and resumes as a model would until the task stops for a reason of its own.
func (a *app) task(call string, want api.Reason) result {
	a.Helper()
	r := a.stretch(call)
	for r.More {
		r = a.stretch("resume(browser, last)")
	}
	if r.Reason != want || r.Status != want.Status() {
		a.Fatalf("want %s %s, got %s %s at step %v: %s", want.Status(), want, r.Status, r.Reason, r.Step, r.Message)
	}
	return r
}
