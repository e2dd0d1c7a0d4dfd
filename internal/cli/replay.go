package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/record"
	"github.com/errand-gui/errand/internal/strategy/replay"
)

type replayFlags struct {
	taskFlags
	instruction    string
	update, dryRun bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use: "replay FILE", Short: "Repeat a recording, with other data or after its interface has changed", Args: needs(1, 1), ValidArgsFunction: completeContracts,
		Long: "Repeat a recording of errand's or of Chrome's Recorder. It is a task like any other: see `errand run --help`.",
		Example: `  errand replay task.yaml --input title="Toner is low"
  errand replay task.yaml --strategy visual    by pixels alone
  errand replay task.yaml --update             keep the new names of renamed controls
  errand replay task.yaml --instruct "do it for Bob, and skip the newsletter"`,
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			if cmd.Flags().Changed("instruct") && strings.TrimSpace(f.instruction) == "" {
				return errors.New("--instruct is empty; say what is to be different, or leave it out")
			}
			return f.replay(cmd.Context(), client, args[0])
		}),
	}
	f.define(cmd)
	defineBrowserFlags(cmd, &f.options)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Replay.Strategy, "strategy", replay.Browser, "who proposes and how controls are found: "+strings.Join(replay.Names(), ", "))
	flags.StringVar(&f.instruction, "instruct", "", "have a text model change the steps as this `text` says")
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --instruct, print the rewritten contract and run nothing")
	flags.BoolVar(&f.update, "update", false, "if it completes, write the repaired targets into the file")
	oneOf(cmd, "strategy", replay.Names()...)
	return cmd
}

func (f *replayFlags) replay(ctx context.Context, client *api.Client, name string) error {
	switch {
	case name == "-":
		return errors.New("a recording is a file, with its evidence beside it; give its path, or use `errand run -`")
	case f.update && f.instruction != "":
		return errors.New("--update would write one run's --instruct into the recording; use one at a time")
	case f.dryRun && f.instruction == "":
		return errors.New("--dry-run shows what --instruct would do; to look for mistakes in the file, use `errand check`")
	}
	request, err := load(client, name, f.inputs)
	if err != nil {
		return err
	}
	if err := checkUsed(request); err != nil {
		return err
	}
	request.Options = f.options
	request.Options.Replay.Evidence = evidence.PathFor(filepath.Join(request.Dir, filepath.Base(name)))
	file, err := evidence.Load(request.Options.Replay.Evidence)
	if err != nil {
		return err
	}
	strategy, written := f.options.Replay.Strategy, request.Contract
	if f.instruction != "" {
		if err := replay.Prepare(strategy, new(*written), file); err != nil { // before a model is paid
			return err
		}
		if written, err = f.instruct(ctx, client, request, name); err != nil || f.dryRun {
			return err
		}
	}
	request.Contract = new(*written)
	if err := replay.Prepare(strategy, request.Contract, file); err != nil {
		return err
	}
	result, err := follow(client, request)
	if err != nil {
		return err
	}
	if len(result.Repairs) > 0 {
		f.offer(name, request.Inputs, written, &result)
	}
	return conclude(result, f.json)
}

// checkUsed keeps a misspelt --input from repeating the task with the recorded value.
func checkUsed(request api.Run) error {
	c := request.Contract
	for name := range request.Inputs {
		if _, declared := c.Inputs[name]; !declared && !bytes.Contains(contract.Format(c), []byte("{{"+name+"}}")) {
			return fmt.Errorf("the recording has no input %s; it has: %s", name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(c.Inputs)), ", "), "none"))
		}
	}
	return nil
}

func (f *replayFlags) instruct(ctx context.Context, client *api.Client, request api.Run, name string) (*contract.Contract, error) {
	rewritten, err := api.CallInstruct.Do(ctx, client, api.Instruction{Run: request, Text: f.instruction})
	if err != nil {
		return nil, err
	}
	changes := difference(name, request.Contract, &rewritten)
	if changes == "" {
		// Running it all the same would do the very thing that was to be changed.
		return nil, errors.New("the model changed nothing, so nothing was run; word the instruction otherwise, or edit the file")
	}
	for input := range request.Inputs {
		if rewritten.Inputs[input] != request.Contract.Inputs[input] {
			return nil, fmt.Errorf("both --instruct and --input set %s, so nothing was run; leave it out of one", input)
		}
	}
	if fmt.Fprint(os.Stderr, changes); f.dryRun {
		_, err = os.Stdout.Write(withoutSecrets(&rewritten))
	}
	return &rewritten, err
}

// offer shows what was found under other names, and with --update keeps it.
func (f *replayFlags) offer(name string, inputs map[string]string, written *contract.Contract, result *api.Result) {
	fmt.Fprint(os.Stderr, difference(name, written, record.Mended(written, result.Repairs)))
	note := fmt.Sprintf("%d target(s) had to be found anew", len(result.Repairs))
	switch {
	case f.instruction != "":
	case result.Status != api.Completed:
		note += "; the file is unchanged, as the task did not complete"
	case !f.update:
		note += "; the next replay with --update writes them into " + name
	default:
		// The task is done, so this is no reason for an exit code that says otherwise.
		if err := record.Update(name, inputs, result.Repairs); err != nil {
			note += ", but " + err.Error()
		} else {
			note += ", and " + name + " was updated"
		}
	}
	result.Notes = append(result.Notes, note)
}

func withoutSecrets(c *contract.Contract) []byte {
	shown := *c
	shown.Inputs = maps.Clone(c.Inputs)
	for name, input := range shown.Inputs {
		if input.Secret && input.Value != "" {
			shown.Inputs[name] = contract.SecretInput(name)
		}
	}
	return contract.Format(&shown)
}

func difference(name string, old, changed *contract.Contract) string {
	_, text, _ := strings.Cut(string(diff.Diff(name, withoutSecrets(old), name, withoutSecrets(changed))), "\n")
	return harmless(text)
}
