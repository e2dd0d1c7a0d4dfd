package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/gateway"
)

func gatewayCommand() *cobra.Command {
	var serve bool
	cmd := &cobra.Command{
		Use: "gateway", Short: "Print the module that runs contracts in the browser of Codex's desktop app", Args: needs(0, 0),
		Example: "  errand gateway > errand-gateway.mjs",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			if serve {
				return gateway.Serve(cmd.Context(), client, os.Stdin, os.Stdout)
			}
			program, err := os.Executable()
			if err == nil {
				_, err = fmt.Print(gateway.Module(program))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "be the process that the module starts")
	_ = cmd.Flags().MarkHidden("serve") // the flag was just defined
	return cmd
}
