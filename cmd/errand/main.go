// Command errand does a whole GUI task from a short contract, and verifies it.
package main

import (
	"os"

	"github.com/errand-gui/errand/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
