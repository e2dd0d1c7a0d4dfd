// Command errand-temporal runs errand's batches on Temporal. It is apart from errand so that errand stays small.
package main

import (
	"os"

	"github.com/errand-gui/errand/internal/batch/temporal"
	"github.com/errand-gui/errand/internal/cli"
)

func main() {
	os.Exit(cli.TemporalMain(os.Args[1:], cli.Temporal{Dial: temporal.Dial, Work: temporal.Work}))
}
