package cli

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/service"
	"github.com/errand-gui/errand/internal/ui"
)

func windowsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "windows", Short: "List the desktop's windows, the frontmost first", Args: needs(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		Example: "  errand windows\n  errand observe --window Calculator    then look into one",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			windows, err := api.CallWindows.Do(cmd.Context(), client, api.Look{})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(append([]ui.Window{}, windows...))
			case len(windows) == 0:
				fmt.Println("No window is open.")
				return nil
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "PROCESS\tPROGRAM\tTITLE")
			for _, w := range windows {
				fmt.Fprintf(table, "%d\t%s\t%q\n", w.PID, harmless(w.Program), w.Title)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func desktopPart(ctx context.Context, client *api.Client) part {
	windows, err := service.CheckDesktop(ctx, client.Caller)
	desktop := partOf("desktop", fmt.Sprintf("%d window(s)", windows), err)
	desktop.Optional = true
	return desktop
}

func verifyDesktop(ctx context.Context, client *api.Client, asJSON bool) (err error) {
	fmt.Fprintln(os.Stderr, "A small window opens for a few seconds. Leave the mouse and the keyboard alone.")
	check := service.VerifyDesktop(ctx, client.Caller, func(event api.Event) {
		if event.Kind == api.EventDone {
			fmt.Fprintln(os.Stderr, " ", harmless(outline.Clip(event.Text, 60)), duration(event.MS))
		}
	})
	result := part{Name: "desktop", OK: check.OK, Fix: check.Problem}
	if check.Through != "" {
		result.Detail = fmt.Sprintf("%d steps in %s, through %s", check.Steps, duration(check.MS), check.Through)
	}
	if asJSON {
		err = printJSON(check)
	} else {
		result.print()
	}
	if err == nil && !check.OK {
		err = exitCode(1)
	}
	return err
}

func sampleCommand() *cobra.Command {
	return &cobra.Command{
		Use: service.SampleCommand + " FILE", Hidden: true, Args: needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return service.ShowSample(args[0]) },
	}
}
