package cli

import (
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
)

func completeTasks(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if client, err := api.NewClient(); err == nil && len(args) == 0 {
		reply, _ := client.Do(cmd.Context(), api.Request{Call: api.CallStatus}, nil) // then there is nothing to offer
		for i, result := range reply.Results {
			ids = append(ids, fmt.Sprintf("%s\t%s: %s", result.TaskID, result.Status, harmless(outline.Clip(reply.Goals[i], 50))))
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
			request := api.Request{Call: api.CallStatus}
			if len(args) == 1 {
				request.TaskID = args[0]
			}
			reply, err := client.Do(cmd.Context(), request, nil)
			switch {
			case err != nil:
				return err
			case reply.Result != nil:
				return showResult(*reply.Result, asJSON)
			case asJSON:
				return printJSON(append([]api.Result{}, reply.Results...))
			case len(reply.Results) == 0:
				fmt.Println("No tasks yet. Try `errand demo`.")
				return nil
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "TASK\tSTATUS\tREASON\tSTEPS\tGOAL")
			for i, r := range reply.Results {
				fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\n", r.TaskID, r.Status, r.Reason, r.StepsDone, r.StepsTotal, harmless(outline.Clip(reply.Goals[i], 60)))
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON: one result, or a list of them, the newest first")
	return cmd
}

func interruptCommand(call api.Call) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: string(call) + " ID", Args: needs(1, 1), ValidArgsFunction: completeTasks, Example: "  errand " + string(call) + " ID",
		Short: map[api.Call]string{api.CallPause: "Pause a task after the step under way", api.CallCancel: "End a task for good"}[call],
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			reply, err := client.Do(cmd.Context(), api.Request{Call: call, TaskID: args[0]}, nil)
			if err != nil {
				return err
			}
			return showResult(*reply.Result, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Cancel every running task, close errand's browsers, and end the service", Args: needs(0, 0), Example: "  errand stop",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			reply, err := client.Do(cmd.Context(), api.Request{Call: api.CallStop}, nil)
			switch {
			case errors.Is(err, api.ErrNoService):
				fmt.Println("The service is not running.")
			case err != nil:
				return err
			case reply.Service.Running > 0:
				fmt.Printf("Stopped the service, and cancelled %d running task(s).\n", reply.Service.Running)
			default:
				fmt.Println("Stopped the service.")
			}
			return nil
		}),
	}
}
