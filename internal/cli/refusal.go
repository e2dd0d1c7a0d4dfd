package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

// A refusal is what --json prints in place of a result.
type refusal struct {
	Status   string             `json:"status"`
	Problems []contract.Problem `json:"problems"`
}

// wantsJSON also looks at the words themselves, as a mistake may have ended the reading of the flags.
func wantsJSON(cmd *cobra.Command, args []string) bool {
	asked, _ := cmd.Flags().GetBool("json") // not every command has it
	return asked || slices.Contains(args, "--json")
}

func refusalOf(err error) refusal {
	if errors.Is(err, api.ErrUnanswered) { // something may have run
		return refusal{"unknown", api.ProblemsOf(err)}
	}
	return refusal{"refused", api.ProblemsOf(err)}
}
