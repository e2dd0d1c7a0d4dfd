package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/model"
)

// taskFlags are those that run and resume share.
type taskFlags struct {
	inputs  []string
	json    bool
	options api.Options
}

func (f *taskFlags) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, "give an input, as `name=value`; may be repeated")
	flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	flags.StringVar(&f.options.Chooser, "chooser", "", "what chooses by meaning: "+strings.Join(model.Names(), ", ")+" (default auto)")
	flags.BoolVar(&f.options.Screenshots, "screenshots", false, "keep a screenshot of every step, for the report")
	oneOf(cmd, "chooser", model.Names()...)
}

func defineBrowserFlags(cmd *cobra.Command, options *api.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&options.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&options.CDP, "cdp", "", "work in your own running Chrome: `auto`, or its debugging address")
	flags.StringVar(&options.Tab, "tab", "", "there, use the tab with this `text` in its title or address")
	oneOf(cmd, "cdp", "auto")
}

func pairs(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--%s takes name=value, and one has no name or no =", flag) // it may be a secret, so it is not shown
		}
		values[name] = value
	}
	return values, nil
}

// load reads a contract from a file, or from standard input for "-".
func load(client *api.Client, file string, given []string) (api.Run, error) {
	inputs, err := pairs("input", given)
	if err != nil {
		return api.Run{}, err
	}
	if file != "-" {
		return client.Load(file, inputs)
	}
	data, err := api.ReadLimited(os.Stdin)
	if err != nil {
		return api.Run{}, err
	}
	return client.Parse("stdin", data, client.Caller.Folder, inputs)
}

func completeContracts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}

func runCommand() *cobra.Command {
	var f taskFlags
	var session string
	cmd := &cobra.Command{
		Use: "run FILE|-", Short: "Run a contract, and print its result", Args: needs(1, 1), ValidArgsFunction: completeContracts,
		Long: "Run a contract, and print its result. Progress goes to standard error. Ctrl-C pauses the task.\n\n" +
			"Exit codes: 0 completed, 1 failed, 2 refused, 3 waiting for you, 4 blocked, 130 cancelled.",
		Example: `  errand run task.yaml
  errand run task.yaml --input title="Printer is on fire" --json
  errand run task.yaml --cdp auto      in your own Chrome, signed in as you are`,
		RunE: withClient(func(_ *cobra.Command, client *api.Client, args []string) error {
			request, err := load(client, args[0], f.inputs)
			if err != nil {
				return err
			}
			if session != "" {
				if err := contract.CheckSession(session); err != nil {
					return fmt.Errorf("--session: %w", err)
				}
				request.Contract.Session = session
			}
			request.Options = f.options
			return runTask(client, request, f.json)
		}),
	}
	f.define(cmd)
	defineBrowserFlags(cmd, &f.options)
	cmd.Flags().StringVar(&session, "session", "", "run in the session with this `name`, in place of the contract's")
	_ = cmd.RegisterFlagCompletionFunc("session", completeSessions) // the flag was just defined
	return cmd
}

type resumeFlags struct {
	taskFlags
	repair                 api.Repair
	dialog, text           string
	steps, before, success string
	budget                 []string
}

func resumeCommand() *cobra.Command {
	var f resumeFlags
	cmd := &cobra.Command{
		Use: "resume ID", Short: "Go on with a task that has stopped", Args: needs(1, 1), ValidArgsFunction: completeTasks,
		Long: "Go on with a task that has stopped. With no flags it looks again, and never repeats an action.",
		Example: `  errand resume ID --pick k20417          after ambiguous_target or target_not_found
  errand resume ID --input code=004912    after input_needed
  errand resume ID --outcome done         after outcome_unknown, once you have checked
  errand resume ID --steps repair.yaml    other steps in place of the one that stopped
  errand resume ID --before open.yaml     steps to do first; then it is tried again
  errand resume ID --success seen.yaml    after success_not_met, if the work is done`,
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			request, err := f.request(cmd.Flags().Changed("dialog-text"))
			if err != nil {
				return err
			}
			request.TaskID = args[0]
			return runTask(client, request, f.json)
		}),
	}
	f.define(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.repair.Pick, "pick", "", "use the candidate with this `ref`")
	flags.BoolVar(&f.repair.Confirm, "confirm", false, "allow the effect that this one step has")
	flags.BoolVar(&f.repair.Accept, "accept", false, "take the value that the page made of a field")
	flags.BoolVar(&f.repair.Skip, "skip", false, "leave out the item of a loop at which the task stopped")
	flags.StringVar(&f.repair.Outcome, "outcome", "", "say what became of the action: `done`, or not-done to send it again")
	flags.StringVar(&f.dialog, "dialog", "", "answer the open dialog: `accept` or dismiss")
	flags.StringVar(&f.text, "dialog-text", "", "accept the open prompt with this `text`")
	flags.StringVar(&f.steps, "steps", "", "put the steps in this `file` (or - for standard input) in place of the one that stopped")
	flags.StringVar(&f.before, "before", "", "do the steps in this `file` first, and then try the one that stopped again")
	flags.StringVar(&f.success, "success", "", "put the conditions in this `file` in place of the contract's success")
	flags.BoolVar(&f.repair.Rest, "rest", false, "with --steps, replace all the steps that remain")
	flags.StringArrayVar(&f.repair.AllowOrigins, "allow-origin", nil, "add an `origin` to the scope; may be repeated")
	flags.StringSliceVar(&f.budget, "budget", nil, "raise a limit: `seconds=N`, steps=N, model_calls=N or max=N")
	oneOf(cmd, "outcome", api.OutcomeDone, api.OutcomeNotDone)
	oneOf(cmd, "dialog", "accept", "dismiss")
	return cmd
}

func (f *resumeFlags) request(hasText bool) (request api.Resume, err error) {
	request = api.Resume{Repair: f.repair, Options: f.options}
	if request.Inputs, err = pairs("input", f.inputs); err != nil {
		return request, err
	}
	switch {
	case hasText && f.dialog != "dismiss":
		request.Repair.Dialog = &contract.Dialog{Accept: true, Text: &f.text}
	case f.dialog == "accept" || f.dialog == "dismiss":
		request.Repair.Dialog = &contract.Dialog{Accept: f.dialog == "accept"}
	case f.dialog != "":
		return request, fmt.Errorf("--dialog is accept or dismiss, not %q; a prompt's text goes in --dialog-text", f.dialog)
	}
	if request.Repair.Budget, err = budgetOf(f.budget); err != nil {
		return request, err
	}
	if piped := slices.DeleteFunc([]string{f.steps, f.before, f.success}, func(file string) bool { return file != "-" }); len(piped) > 1 {
		return request, errors.New("only one of --steps, --before and --success can be read from standard input")
	}
	steps := func(name string, data []byte) ([]contract.Step, error) { return parse.Steps(name, data, nil) }
	var failures [3]error
	request.Repair.Steps, failures[0] = readPart(f.steps, "steps", steps)
	request.Repair.Before, failures[1] = readPart(f.before, "steps", steps)
	request.Repair.Success, failures[2] = readPart(f.success, "conditions", parse.Success)
	return request, errors.Join(failures[:]...)
}

// readPart reads a part of a contract from a file, or from standard input for "-". Without a file it is nil.
func readPart[T any](file, what string, read func(name string, data []byte) ([]T, error)) (_ []T, err error) {
	source := os.Stdin
	if file == "" {
		return nil, nil
	} else if file != "-" {
		if source, err = os.Open(file); err != nil {
			return nil, fmt.Errorf("cannot read the %s: %w", what, err)
		}
		defer source.Close()
	}
	data, err := api.ReadLimited(source)
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	}
	return read(file, data)
}

func budgetOf(given []string) (budget contract.Budget, err error) {
	values, err := pairs("budget", given)
	for name, text := range values {
		limit := map[string]**int{"seconds": &budget.Seconds, "steps": &budget.Steps, "model_calls": &budget.ModelCalls, "max": &budget.Max}[name]
		n, bad := strconv.Atoi(text)
		if limit == nil || bad != nil || n < 0 || n > 1e8 {
			return budget, fmt.Errorf("--budget %s=%s is not seconds=N, steps=N or model_calls=N", name, text)
		}
		*limit = &n
	}
	return budget, err
}

// runTask follows a task to its next stop, and prints the result.
func runTask(client *api.Client, request api.Work, asJSON bool) error {
	result, err := follow(client, request)
	if err != nil {
		return err
	}
	return conclude(result, asJSON)
}

func conclude(result api.Result, asJSON bool) error {
	if !asJSON {
		printSummary(result)
	} else if err := printJSON(result); err != nil {
		return err
	}
	if code := result.Status.ExitCode(); code != 0 {
		return exitCode(code)
	}
	return nil
}

// follow shows a task's progress. The first Ctrl-C pauses it, and the second stops waiting for that.
func follow(client *api.Client, request api.Work) (api.Result, error) {
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	var id atomic.Value
	id.Store(request.Task())
	progress := newProgress(os.Stderr)
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	go func() {
		for pausing := false; ; pausing = true {
			select {
			case <-interrupts:
			case <-ctx.Done():
				return
			}
			if task := id.Load().(string); task != "" && !pausing {
				progress.say("pausing after this step; press Ctrl-C again to leave now")
				go func() { _, _ = api.CallPause.Do(ctx, client, api.Task{ID: task}) }() // the run's own reply tells how it went
			} else {
				leave()
			}
		}
	}()

	result, err := client.Follow(ctx, request, func(reply api.Progress) {
		if reply.TaskID != "" {
			id.Store(reply.TaskID)
		} else if reply.Event != nil {
			progress.show(*reply.Event)
		}
	})
	progress.end()
	task := id.Load().(string)
	switch {
	case err == nil:
		return result, nil
	case errors.Is(err, context.Canceled) && task != "":
		progress.say("the task pauses after its step; go on with: errand resume " + task)
		return api.Result{}, exitCode(api.Paused.ExitCode())
	case errors.Is(err, context.Canceled):
		return api.Result{}, exitCode(api.Cancelled.ExitCode())
	}
	return api.Result{}, err
}
