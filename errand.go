// Package errand runs tasks in a browser or a desktop program from Go, and verifies every step.
//
// Start with [Run], or [RunFile] for a contract in YAML. A task that stops is no error: its [Result] says
// why, and [Resume] goes on from there. An error means that the call was refused, or could not be made.
//
// Tasks run in errand's background service, as the command line's do, so they outlive this program and
// `errand report` shows them. The first call starts the service from the errand command, which must be installed:
//
//	go install github.com/errand-gui/errand/cmd/errand@latest
//
// Every function is safe for concurrent use.
package errand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
)

// Options adapt a call. Nil means the defaults.
type Options struct {
	// Inputs are the texts for a contract's {{name}}.
	Inputs map[string]string
	// Dir is where the relative paths of a [Contract] start; by default, the current folder.
	Dir string
	// Headed shows the browser's window.
	Headed bool
	// Watch is told of each step as it goes, on the caller's goroutine.
	Watch func(Event)

	// Home is errand's state folder; by default $ERRAND_HOME, or the command line's.
	Home string
	// Executable is the errand command; by default, the one on the PATH.
	Executable string
	// Env is added to this program's environment, as NAME=value, for secrets that come from variables.
	Env []string
}

// ErrNotInstalled means that no service is running, and there is no errand command to start one from.
var ErrNotInstalled = errors.New("the errand command was not found; install it with `go install github.com/errand-gui/errand/cmd/errand@latest`, or name it in Options.Executable")

// Run runs a contract to its first stop. It is checked as one in a file is, and its mistakes are [Problems].
// Cancelling ctx pauses the task; the result then has only its id.
func Run(ctx context.Context, c *Contract, opt *Options) (Result, error) {
	if c == nil {
		return Result{}, Problems{{Message: "the contract is nil"}}
	}
	if err := checkBlocks(c.Steps); err != nil {
		return Result{}, err
	}
	return follow(ctx, opt, func(client *api.Client, opt *Options) (api.Work, error) {
		dir, err := filepath.Abs(opt.Dir)
		if err != nil {
			return nil, err
		}
		run, err := client.Parse("", contract.Format(c), dir, opt.Inputs)
		run.Options.Headed = opt.Headed
		return run, withoutLines(err)
	})
}

// RunFile is [Run] for a contract in a YAML or JSON file, whose relative paths start at that file's folder.
func RunFile(ctx context.Context, file string, opt *Options) (Result, error) {
	return follow(ctx, opt, func(client *api.Client, opt *Options) (api.Work, error) {
		run, err := client.Load(file, opt.Inputs)
		run.Options.Headed = opt.Headed
		return run, err
	})
}

// Parse reads a contract in YAML or JSON. The error is [Problems]. For one that includes others, use [RunFile].
func Parse(text []byte) (*Contract, error) {
	return parse.With("", text, parse.Options{AnyName: true})
}

// Resume goes on with a task that has stopped. With the zero [Repair] it looks again, and never repeats an action.
func Resume(ctx context.Context, id string, repair Repair, opt *Options) (Result, error) {
	return follow(ctx, opt, func(_ *api.Client, opt *Options) (api.Work, error) {
		err := errors.Join(checkSteps(&repair.Steps), checkSteps(&repair.Before), checkSuccess(&repair.Success))
		return api.Resume{TaskID: id, Inputs: opt.Inputs, Repair: repair}, err
	})
}

// Status returns a task's result as it stands.
func Status(ctx context.Context, id string, opt *Options) (Result, error) {
	return ask(ctx, api.CallStatus, id, opt)
}

// Cancel ends a task for good, and closes its page.
func Cancel(ctx context.Context, id string, opt *Options) (Result, error) {
	return ask(ctx, api.CallCancel, id, opt)
}

func ask(ctx context.Context, call api.Call[api.Task, Result], id string, opt *Options) (Result, error) {
	client, err := newClient(ctx, cmp.Or(opt, &Options{}))
	if err != nil {
		return Result{}, err
	}
	return call.Do(ctx, client, api.Task{ID: id})
}

func follow(ctx context.Context, opt *Options, request func(*api.Client, *Options) (api.Work, error)) (Result, error) {
	opt = cmp.Or(opt, &Options{})
	client, err := newClient(ctx, opt)
	if err != nil {
		return Result{}, err
	}
	work, err := request(client, opt)
	if err != nil {
		return Result{}, err
	}
	id := work.Task()
	result, err := client.Follow(ctx, work, func(p api.Progress) {
		if id = cmp.Or(p.TaskID, id); p.Event != nil && opt.Watch != nil {
			opt.Watch(*p.Event)
		}
	})
	result.TaskID = cmp.Or(result.TaskID, id)
	return result, err
}

// newClient always names an executable, since the client would otherwise start this program as the service.
func newClient(ctx context.Context, opt *Options) (*api.Client, error) {
	client, err := api.NewClient()
	if err == nil && opt.Home != "" {
		client.Home, err = filepath.Abs(opt.Home)
	}
	if err != nil {
		return nil, err
	}
	client.Caller.Env = slices.Concat(opt.Env, slices.DeleteFunc(client.Caller.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := api.Caller{Env: opt.Env}.Lookup(name)
		return replaced
	}))
	found, err := exec.LookPath(cmp.Or(opt.Executable, "errand"))
	if err == nil && !isThisProgram(found) {
		client.Executable, err = filepath.Abs(found)
		return client, err
	}
	if err != nil && opt.Executable != "" {
		return nil, fmt.Errorf("the errand command in Options.Executable cannot be run: %w", err)
	}
	client.Executable = os.DevNull // a service that is running will do
	if _, err = api.CallHealth.Do(ctx, client, api.None{}); errors.Is(err, api.ErrNoService) {
		err = ErrNotInstalled
	}
	return client, err
}

func isThisProgram(path string) bool {
	own, _ := os.Executable() // then Stat fails
	one, _ := os.Stat(own)
	other, _ := os.Stat(path)
	return os.SameFile(one, other)
}
