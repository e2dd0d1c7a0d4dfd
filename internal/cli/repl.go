package cli

import (
	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/repl"
)

func replCommand() *cobra.Command {
	var session string
	cmd := &cobra.Command{
		Use: "repl", Short: "Serve a JavaScript REPL with Codex's browser API, over standard input and output", Args: needs(0, 0),
		Example: "  errand install codex --repl    registers this command with Codex\n  errand repl --session work",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			return repl.Serve(cmd.Context(), client, session)
		}),
	}
	cmd.Flags().StringVar(&session, "session", "", "use the tabs and sign-ins of the session of this `name`")
	return cmd
}
