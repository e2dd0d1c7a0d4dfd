package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
)

func completeTasks(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if client, err := api.NewClient(); err == nil && len(args) == 0 {
		latest, _ := api.CallLatest.Do(cmd.Context(), client, api.Listing{}) // then there is nothing to offer
		for _, task := range latest {
			ids = append(ids, fmt.Sprintf("%s\t%s: %s", task.Result.TaskID, task.Result.Status, harmless(outline.Clip(task.Goal, 50))))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// showResult prints a result that was only asked about, so the command succeeds whatever it says.
func showResult(result api.Result, asJSON bool) error {
	if err := conclude(result, asJSON); !errors.As(err, new(exitCode)) {
		return err
	}
	return nil
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "status [ID]", Short: "Show a task's result, or list the latest tasks", Args: needs(0, 1), ValidArgsFunction: completeTasks,
		Example: "  errand status\n  errand status ID --json",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			if len(args) == 1 {
				result, err := api.CallStatus.Do(cmd.Context(), client, api.Task{ID: args[0]})
				if err != nil {
					return err
				}
				return showResult(result, asJSON)
			}
			latest, err := api.CallLatest.Do(cmd.Context(), client, api.Listing{})
			switch {
			case err != nil:
				return err
			case asJSON:
				results := []api.Result{}
				for _, task := range latest {
					results = append(results, task.Result)
				}
				return printJSON(results)
			case len(latest) == 0:
				fmt.Println("No tasks yet. Try `errand demo`.")
				return nil
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "TASK\tSTATUS\tREASON\tSTEPS\tGOAL")
			for _, task := range latest {
				r := task.Result
				fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\n", r.TaskID, r.Status, r.Reason, r.StepsDone, r.StepsTotal, harmless(outline.Clip(task.Goal, 60)))
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON: one result, or a list of them, the newest first")
	return cmd
}

func interruptCommand(name, short string, call api.Call[api.Task, api.Result]) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: name + " ID", Args: needs(1, 1), ValidArgsFunction: completeTasks, Example: "  errand " + name + " ID",
		Short: short,
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			result, err := call.Do(cmd.Context(), client, api.Task{ID: args[0]})
			if err != nil {
				return err
			}
			return showResult(result, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

func forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use: "forget [ORIGIN]", Short: "Forget the repairs and the choices that were learned for a site, or for all", Args: needs(0, 1), ValidArgsFunction: cobra.NoFileCompletions,
		Example: "  errand forget https://git.example.com\n  errand forget",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			var request api.Forget
			where := "any site"
			if len(args) == 1 {
				if at, err := url.Parse(args[0]); err != nil || at.Host == "" || (at.Scheme != "http" && at.Scheme != "https") {
					return fmt.Errorf("%q is no origin; write it with its scheme, as in https://git.example.com", args[0])
				}
				request.Origin = policy.Origin(args[0])
				where = request.Origin
			}
			count, err := api.CallForget.Do(cmd.Context(), client, request)
			switch {
			case err != nil:
				return err
			case count == 0:
				fmt.Printf("Nothing was learned for %s.\n", where)
			default:
				fmt.Printf("Forgot %d thing(s) learned for %s.\n", count, where)
			}
			return nil
		}),
	}
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Cancel every running task, close errand's browsers, and end the service", Args: needs(0, 0), Example: "  errand stop",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			stopped, err := api.CallStop.Do(cmd.Context(), client, api.None{})
			switch {
			case errors.Is(err, api.ErrNoService):
				fmt.Println("The service is not running.")
			case err != nil:
				return err
			case stopped.Running > 0:
				fmt.Printf("Stopped the service, and cancelled %d running task(s).\n", stopped.Running)
			default:
				fmt.Println("Stopped the service.")
			}
			return nil
		}),
	}
}
