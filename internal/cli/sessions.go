package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
)

func completeSessions(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if client, err := api.NewClient(); err == nil {
		saved, _ := api.CallSessions.Do(cmd.Context(), client, api.None{}) // then there is nothing to offer
		for _, session := range saved {
			names = append(names, session.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func sessionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "sessions", Short: "List the saved sign-ins, or delete some", Args: cobra.NoArgs,
		Example: "  errand sessions\n  errand sessions delete work",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			saved, err := api.CallSessions.Do(cmd.Context(), client, api.None{})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(saved)
			case len(saved) == 0:
				fmt.Println("No sessions yet. `errand login` makes one, and so does `errand run --session NAME`.")
				return nil
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "SESSION\tSAVED\tOWNER\tSITES")
			for _, s := range saved {
				owner := "you"
				if s.Agents {
					owner = "agents"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, s.Saved.Local().Format(time.DateTime), owner, harmless(outline.Clip(strings.Join(s.Sites, ", "), 70)))
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	cmd.AddCommand(&cobra.Command{
		Use: "delete NAME…", Aliases: []string{"rm"}, Short: "Close these sessions' tabs, and forget their sign-ins",
		Args: needs(1, math.MaxInt), ValidArgsFunction: completeSessions, Example: "  errand sessions delete work",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, names []string) (failures error) {
			for _, name := range names {
				_, err := api.CallDeleteSession.Do(cmd.Context(), client, api.Session{Name: name})
				if failures = errors.Join(failures, err); err == nil {
					fmt.Printf("Deleted the session %s.\n", name)
				}
			}
			return failures
		}),
	})
	return cmd
}
