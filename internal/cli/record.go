package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/evidence"
)

type recordFlags struct {
	start                  contract.Contract
	output, window, launch string
	force, json            bool
}

func recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use: "record URL -o FILE", Short: "Watch you do a task once, and write it as a contract", ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Watch you do a task once, and write it as a contract, with its evidence beside it. Passwords are not stored.\n" +
			"Finish by closing the window, or with Enter or Ctrl-C here.",
		Example: `  errand record http://127.0.0.1:3000 -o task.yaml
  errand record https://git.example.com -o task.yaml --session work    signed in already
  errand record --window "New order" -o task.yaml                      a program that is open, on Linux
  errand record --launch mousepad -o task.yaml -- notes.txt            its arguments follow --`,
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			request, err := f.request(args)
			if err != nil {
				return err
			}
			recorded, err := watchPerson(cmd.Context(), client, request)
			if err != nil {
				return err
			}
			if f.json {
				return printJSON(recorded)
			}
			printRecorded(recorded, client.Caller.Folder)
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write the contract to this `file`")
	flags.StringVar(&f.start.Goal, "goal", "", "the contract's goal, in a `sentence`")
	flags.StringVar(&f.start.Session, "session", "", "record, and later replay, in the session of this `name`")
	flags.StringVar(&f.window, "window", "", "record in the open window with this `text` in its title")
	flags.StringVar(&f.launch, "launch", "", "record in this `program`, which is started in the file's folder")
	flags.BoolVar(&f.force, "force", false, "replace the file if it exists")
	flags.BoolVar(&f.json, "json", false, "print what was written as JSON")
	return cmd
}

// request checks all that it can before the person begins.
func (f *recordFlags) request(args []string) (request api.Recording, _ error) {
	switch {
	case f.launch != "" && f.window == "" && f.start.Session == "":
		f.start.Desktop = &contract.Place{Launch: append([]string{f.launch}, args...)}
	case f.launch == "" && f.window != "" && f.start.Session == "" && len(args) == 0:
		f.start.Desktop = &contract.Place{Window: f.window}
	case f.launch == "" && f.window == "" && len(args) == 1:
		f.start.Start = args[0]
	default:
		return request, errors.New("give one place to record in: a URL (with --session, if you like), --window TITLE or --launch PROGRAM")
	}
	if f.output == "" {
		return request, errors.New("name the contract's file, with -o task.yaml")
	}
	if kind := strings.ToLower(filepath.Ext(f.output)); kind != ".yaml" && kind != ".yml" {
		return request, fmt.Errorf("a recording is written as YAML, so %s must end in .yaml", f.output)
	}
	trial := f.start
	trial.Goal, trial.Success = "x"+trial.Goal, []contract.Condition{{Title: new("x")}}
	if _, err := parse.Contract("the recording", contract.Format(&trial)); err != nil {
		return request, err
	}
	path, err := filepath.Abs(f.output)
	if err != nil {
		return request, err
	}
	for _, file := range []string{path, evidence.PathFor(path)} {
		if _, err := os.Lstat(file); err == nil && !f.force {
			return request, fmt.Errorf("%s exists; choose another name, or replace it with --force", file)
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".errand-*")
	if err != nil {
		return request, fmt.Errorf("cannot write in %s (%w); choose another file", filepath.Dir(path), errors.Unwrap(err))
	}
	request = api.Recording{Contract: f.start, Path: path}
	return request, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// watchPerson shows the steps as they come, until Enter, Ctrl-C or the window's closing.
func watchPerson(ctx context.Context, client *api.Client, request api.Recording) (api.Recorded, error) {
	done, finish := context.WithCancel(ctx)
	defer finish()
	return api.CallRecord.Watch(ctx, client, request, func(reply api.Progress) {
		if reply.Event != nil {
			fmt.Fprintln(os.Stderr, "  "+harmless(reply.Event.Text))
			return
		}
		interrupted, stop := signal.NotifyContext(done, os.Interrupt)
		fmt.Fprintln(os.Stderr, "Recording. Do the task in the window. Then close it, or press Enter here.")
		go func() {
			if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
				finish()
			}
		}()
		context.AfterFunc(interrupted, func() {
			stop()
			_, _ = api.CallRecordEnd.Do(ctx, client, api.Task{ID: reply.TaskID}) // the first call's reply tells how it went
		})
	})
}

func printRecorded(r api.Recorded, folder string) {
	short := func(path string) string {
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return inside
		}
		return path
	}
	fmt.Printf("Wrote %d step(s) to %s, and their evidence to %s.\n", r.Steps, short(r.Contract), short(r.Evidence))
	if len(r.Inputs) > 0 {
		fmt.Println("  inputs   ", harmless(strings.Join(r.Inputs, ", ")))
	}
	for _, note := range r.Notes {
		fmt.Println("  note     ", harmless(note))
	}
	fmt.Println("  repeat it errand replay", short(r.Contract))
}
