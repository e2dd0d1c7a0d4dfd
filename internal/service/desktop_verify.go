package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// SampleCommand is the hidden command, under `verify`, that calls [ShowSample].
const SampleCommand = "sample-window"

// A trial is a program that writes what happens to it to the file that is its last argument, and what to do to it.
type trial struct {
	launch      []string
	steps, want string
}

// A DesktopCheck is how the self-test went.
type DesktopCheck struct {
	OK bool `json:"ok"`
	// Through is what the window was read by.
	Through string `json:"through,omitempty"`
	Steps   int    `json:"steps_done"`
	MS      int64  `json:"ms"`
	Problem string `json:"problem,omitempty"`
}

// VerifyDesktop runs a contract against a small window, in this process, and asks the window what happened.
func VerifyDesktop(ctx context.Context, caller api.Caller, show func(api.Event)) (check DesktopCheck) {
	err := verifyDesktop(ctx, caller, show, &check)
	if check.OK = err == nil; err != nil {
		check.Problem = err.Error()
	}
	return check
}

func verifyDesktop(ctx context.Context, caller api.Caller, show func(api.Event), check *DesktopCheck) error {
	session, err := (&desktop.Desks{Connect: connectDesktop}).Open(ctx, caller.Env)
	if err != nil {
		return err
	}
	defer session.Close()
	test, err := desktopTrial()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "errand-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	told := filepath.Join(folder, "told")
	launch, _ := json.Marshal(append(test.launch, told)) // texts
	c, err := parse.Contract("self-test", fmt.Appendf(nil, "goal: Test the desktop\nstart: {launch: %s}\nscope: {write: [.]}\nsteps:%s", launch, test.steps))
	if err != nil {
		return err
	}
	result, err := RunOnDesktop(ctx, session, api.Run{Contract: c, Dir: folder, Caller: caller}, show)
	check.Through, check.Steps, check.MS = session.Means(), result.StepsDone, result.Usage.MS
	switch {
	case err != nil:
		return err
	case result.Reason == api.UserTakeover:
		return errors.New("the mouse or the keyboard was used meanwhile; close the test's window, and run it again without touching them")
	case result.Status != api.Completed:
		return fmt.Errorf("step %v stopped with %s: %s", result.Step, result.Reason, result.Advice.Cause)
	}
	// A program may write only as it ends.
	got := ""
	for end := time.Now().Add(5 * time.Second); got != test.want && time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		data, _ := os.ReadFile(told) // then it is empty
		got = strings.ReplaceAll(string(data), "hover\n", "")
	}
	if got != test.want {
		return fmt.Errorf("every step seemed done, but the window says %q, and should say %q", got, test.want)
	}
	return nil
}

// RunOnDesktop runs listed steps with no service, no browser and no cap, and keeps the journal in the request's Dir.
func RunOnDesktop(ctx context.Context, session *desktop.Session, request api.Run, show func(api.Event)) (api.Result, error) {
	book, err := journal.Open(request.Dir)
	if err != nil {
		return api.Result{}, err
	}
	defer book.Close()
	task, err := engine.New(newID(), request, policy.Cap{Path: os.Getenv("PATH")}, book)
	if err == nil {
		err = book.Create(task.Row())
	}
	if err != nil {
		return api.Result{}, err
	}
	return task.Run(ctx, engine.Setup{Strategy: strategy.Steps{}, Show: show, Desk: func(ctx context.Context, _ string) (ui.Desk, drive.Continuity, error) {
		return session, drive.Kept, session.Begin(ctx)
	}}), nil
}
