package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/report"
	"github.com/errand-gui/errand/internal/strategy/goal"
)

func reportCommand() *cobra.Command {
	var file string
	var asContract bool
	cmd := &cobra.Command{
		Use: "report ID", Short: "Write a task's timeline, checks and screenshots as one HTML page", Args: needs(1, 1), ValidArgsFunction: completeTasks,
		Example: "  errand report ID               writes errand-ID.html, and prints that path\n  errand report ID -o - > run.html\n" +
			"  errand report ID --contract    prints a goal run as steps, which need no model",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			timeline, err := api.CallTimeline.Do(cmd.Context(), client, api.Task{ID: args[0]})
			if err != nil {
				return err
			}
			if asContract {
				steps, err := goal.Contract(timeline)
				if err != nil {
					return err
				}
				return writeOut(cmp.Or(file, "-"), contract.Format(steps))
			}
			var page bytes.Buffer
			if err := report.Write(&page, timeline); err != nil {
				return err
			}
			if file == "" {
				file = "errand-" + args[0] + ".html"
			}
			return writeOut(file, page.Bytes())
		}),
	}
	cmd.Flags().StringVarP(&file, "out", "o", "", "write to this `file`, or to standard output for -")
	cmd.Flags().BoolVar(&asContract, "contract", false, "print the task as a contract whose goals are replaced by the steps that reached them")
	return cmd
}

// writeOut writes a file that only the user can read, and prints its path.
func writeOut(file string, data []byte) error {
	if file == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return err
	}
	path, err := filepath.Abs(file)
	fmt.Println(path)
	return err
}
