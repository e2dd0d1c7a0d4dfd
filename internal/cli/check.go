package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

type checkFlags struct {
	inputs        []string
	convert, json bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use: "check PATH…|-", Short: "Report every mistake in contracts, without running them", Args: needs(1, math.MaxInt), ValidArgsFunction: completeContracts,
		Example: "  errand check task.yaml\n  errand check smoke\n  errand check old.json --convert > task.yaml",
		RunE: withClient(func(_ *cobra.Command, client *api.Client, paths []string) error {
			if info, err := os.Stat(paths[0]); len(paths) == 1 && (paths[0] == "-" || err != nil || !info.IsDir()) {
				return f.checkOne(client, paths[0])
			}
			return f.checkAll(client, paths)
		}),
	}
	cmd.Flags().StringArrayVar(&f.inputs, "input", nil, "an input that the run will be given, as `name=value`")
	cmd.Flags().BoolVar(&f.convert, "convert", false, "print the contract in errand's own form, as YAML")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the outcome as one JSON object")
	cmd.MarkFlagsMutuallyExclusive("convert", "json")
	return cmd
}

func (f *checkFlags) checkOne(client *api.Client, file string) error {
	request, err := load(client, file, f.inputs)
	if err != nil {
		return err
	}
	c := request.Contract
	if !f.convert {
		return f.passed(1, fmt.Sprintf("%d step(s), %d success condition(s)", len(c.Steps), len(c.Success)))
	}
	for name, input := range c.Inputs {
		if input.Purpose == contract.FromRecorder {
			c.Inputs[name] = contract.SecretInput(name)
		}
	}
	_, err = os.Stdout.Write(contract.Format(c))
	return err
}

func (f *checkFlags) checkAll(client *api.Client, paths []string) error {
	if f.convert {
		return errors.New("--convert prints one contract; name one file")
	}
	s, err := findSuite(client, paths, f.inputs)
	if err != nil {
		return err
	}
	var problems contract.Problems
	for _, c := range s.Cases {
		for _, problem := range c.Problems {
			problem.File = cmp.Or(problem.File, c.File)
			problems = append(problems, problem)
		}
	}
	if problems != nil {
		return problems
	}
	return f.passed(len(s.Cases), fmt.Sprintf("%d contract(s), and %d that they include", len(s.Cases), len(s.Included)))
}

func (f *checkFlags) passed(contracts int, what string) error {
	if f.json {
		return printJSON(map[string]any{"status": "ok", "contracts": contracts})
	}
	fmt.Println("ok:", what)
	return nil
}
