package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice/labelled"
	"github.com/errand-gui/errand/internal/keys"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/model/local"
	"github.com/errand-gui/errand/internal/service"
)

func openModels(client *api.Client, chooser string) (*model.Models, error) {
	store := keys.New(service.KeysFolder(client.Home))
	return new(model.Cache).Open(chooser, func(name string) string {
		value, _ := store.Lookup(name, client.Caller.Getenv)
		return value
	})
}

func modelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "model", Short: "Install the local model, which chooses by meaning with no key", Example: "  errand model pull"}
	cmd.AddCommand(&cobra.Command{
		Use: "pull [FOLDER]", Short: "Fetch the local model from Hugging Face, or copy it from a folder", Args: needs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := local.Dir()
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			bar, shown := newProgress(os.Stderr), int64(-1)
			err = local.Pull(ctx, dir, local.Source{Folder: strings.Join(args, ""), Endpoint: os.Getenv("HF_ENDPOINT"), Progress: func(done, total int64) {
				const width = 30
				filled := done * width / max(total, 1)
				if mark := filled / 6; bar.live && done>>20 != shown || !bar.live && mark != shown {
					if shown = mark; bar.live {
						shown = done >> 20
					}
					bar.write(fmt.Sprintf("[%-*s] %d of %d MB", width, strings.Repeat("#", int(filled)), done/1e6, total/1e6), !bar.live)
				}
			}})
			bar.end()
			if err == nil {
				fmt.Printf("%s is in %s, and its checksums are right.\n", local.Name, dir)
			}
			return err
		},
	})
	return cmd
}

func verifyCommand() *cobra.Command {
	var chooser, choices string
	var asJSON, desktop bool
	cmd := &cobra.Command{
		Use: "verify", Short: "Make one real call to each configured model, or test the desktop", Args: needs(0, 0),
		Example: "  errand verify\n  errand verify --desktop\n  errand verify --chooser local --calibrate choices.jsonl",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			if desktop {
				return verifyDesktop(cmd.Context(), client, asJSON)
			}
			models, err := openModels(client, chooser)
			if err != nil {
				return err
			}
			if choices != "" {
				return calibrate(cmd, models, choices, asJSON)
			}
			checks := append([]model.Check{}, models.Verify(cmd.Context())...)
			if asJSON {
				err = printJSON(checks)
			} else if len(checks) == 0 {
				fmt.Println("No model is set up. Run `errand model pull`, or `errand key set`; contracts with exact names need none.")
			}
			for _, check := range checks {
				if !asJSON {
					printCheck(check)
				}
				if !check.OK {
					err = exitCode(1)
				}
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&chooser, "chooser", "", "try only this one: "+strings.Join(model.Names(), ", "))
	cmd.Flags().StringVar(&choices, "calibrate", "", "measure precision and coverage on the labelled choices in this `file`, and propose a threshold")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&desktop, "desktop", false, "drive a small window of errand's own, and check what it received")
	cmd.MarkFlagsMutuallyExclusive("desktop", "chooser")
	cmd.MarkFlagsMutuallyExclusive("desktop", "calibrate")
	cmd.AddCommand(sampleCommand())
	oneOf(cmd, "chooser", model.Names()...)
	return cmd
}

func printCheck(check model.Check) {
	part := part{Name: check.Name, OK: check.OK, Detail: fmt.Sprintf("%s at %s", check.Model, check.Where), Fix: check.Problem}
	if check.OK {
		part.Detail += " answered " + check.Answer
	}
	for _, call := range check.Calls {
		part.Detail += fmt.Sprintf(" (%s, %d tokens, $%.6f) %s", duration(call.Latency.Milliseconds()), call.InputTokens+call.OutputTokens, call.CostUSD, call.Warning)
	}
	part.print()
}

func calibrate(cmd *cobra.Command, models *model.Models, file string, asJSON bool) error {
	choices, err := os.Open(file)
	if err != nil {
		return err
	}
	defer choices.Close()
	calibrations, err := models.Calibrate(cmd.Context(), choices)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if asJSON {
		return printJSON(calibrations)
	}
	for _, c := range calibrations {
		fmt.Printf("%s\n  as it is set:     %s\n", c.Name, c.WithVocabulary.Current)
		if c.Variable == "" {
			continue
		}
		fmt.Printf("  cross-validated:  %s\n  without synonyms: %s\n", c.WithVocabulary.CrossValidated, c.Alone.CrossValidated)
		if c.WithVocabulary.Proposed > 0 {
			fmt.Printf("  proposed:         %s=%.2f\n", c.Variable, c.WithVocabulary.Proposed)
		} else {
			fmt.Printf("  no threshold reaches a precision of %.2f on these\n", labelled.Bar)
		}
	}
	return nil
}
