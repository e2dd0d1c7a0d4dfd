// Package cli is the command line: commands, flags and progress. It reaches the service through api.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/pprof"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/mcp"
	"github.com/errand-gui/errand/internal/service"
)

// An exitCode ends the command with that code, and nothing more to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

// refused is the exit code of a contract or call that is not valid.
const refused = 2

// Main runs a command line, and returns its exit code.
func Main(args []string) int { return execute(rootCommand(), args) }

func execute(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	var code exitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case errors.As(err, new(contract.Problems)):
		fmt.Fprintln(os.Stderr, err)
	default:
		fmt.Fprintln(os.Stderr, "errand:", err)
	}
	if wantsJSON(cmd, args) && !printedJSON {
		_ = printJSON(refusalOf(err)) // the message has been printed
	}
	return refused
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "errand",
		Short: "Do a whole browser task from a short contract, and verify every step",
		Example: `  errand demo                         see it work, with no key and no network
  errand run task.yaml --json         run a contract
  errand resume t1a2b3c4d5e --confirm go on after a stop
  errand install codex                let a coding agent delegate to errand`,
		Version:       api.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("errand {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Tasks:", []*cobra.Command{
			runCommand(), testCommand(), batchCommand(nil), resumeCommand(), statusCommand(),
			interruptCommand("pause", "Pause a task after the step under way", api.CallPause), interruptCommand("cancel", "End a task for good", api.CallCancel),
			reportCommand(), forgetCommand(), stopCommand(),
		}},
		{"Writing contracts:", []*cobra.Command{demoCommand(), checkCommand(), schemaCommand(), observeCommand(), windowsCommand(), loginCommand(), sessionsCommand()}},
		{"Recordings:", []*cobra.Command{recordCommand(), replayCommand()}},
		{"Setting up:", []*cobra.Command{installCommand(false), installCommand(true), allowCommand(), mcpCommand(), replCommand(), gatewayCommand(), healthCommand(), keyCommand(), modelCommand(), verifyCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(serviceCommand())
	return root
}

// needs checks the number of arguments, and shows the right form if it is wrong.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("the form is `%s`; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// withClient adapts a command that needs the service.
func withClient(run func(cmd *cobra.Command, client *api.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, err := api.NewClient()
		if err != nil {
			return err
		}
		return run(cmd, client, args)
	}
}

// printedJSON keeps a command that fails after its answer from printing a second one.
var printedJSON bool

func printJSON(value any) error {
	printedJSON = true
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	if isTerminal(os.Stdout) {
		out.SetIndent("", "  ")
	}
	return out.Encode(value)
}

func oneOf(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
}

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve errand's tools to a coding agent, over standard input and output", Args: needs(0, 0),
		Example: "  errand install codex    registers this command with Codex",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) error {
			return mcp.Serve(cmd.Context(), client)
		}),
	}
}

// serviceGarbage is in percent of the live heap. Go's own 100 would take the service past 50 MB in a long task.
const serviceGarbage = 50

func serviceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "service", Short: "Be the background service; the first call starts it", Hidden: true, Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			home, err := api.Home()
			if err != nil {
				return err
			}
			signal.Ignore(syscall.SIGPIPE, syscall.SIGHUP)
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			debug.SetGCPercent(serviceGarbage)
			if profile, err := os.Create(os.Getenv("ERRAND_PROFILE")); err == nil && pprof.StartCPUProfile(profile) == nil {
				defer pprof.StopCPUProfile()
			}
			return service.Serve(ctx, home, func(line string) { fmt.Println(line) })
		},
	}
}
