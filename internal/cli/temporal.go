package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/lane"
)

// Temporal is what only errand-temporal links.
type Temporal struct {
	Dial func(ctx context.Context, queue batch.Queue, order lane.Order) (batch.Runner, error)
	Work func(ctx context.Context, service api.Client, queue batch.Queue, parallel int) error
}

// TemporalMain runs a command line of errand-temporal, and returns its exit code.
func TemporalMain(args []string, temporal Temporal) int {
	root := &cobra.Command{
		Use: "errand-temporal", Short: "Run errand's batches on many machines, through Temporal",
		Example: `  errand-temporal worker --temporal 127.0.0.1:7233
  errand batch task.yaml --rows people.csv --temporal 127.0.0.1:7233`,
		Version: api.Version, SilenceUsage: true, SilenceErrors: true,
	}
	root.SetVersionTemplate("errand-temporal {{.Version}}\n")
	root.AddCommand(workerCommand(temporal), batchCommand(&temporal))
	return execute(root, args)
}

func defineQueueFlags(cmd *cobra.Command, queue *batch.Queue, usage string) {
	flags := cmd.Flags()
	flags.StringVar(&queue.Address, "temporal", "", usage)
	flags.StringVar(&queue.Namespace, "namespace", "", "there, the namespace's `name` (default TEMPORAL_NAMESPACE, or \"default\")")
	flags.StringVar(&queue.Name, "queue", "errand", "there, the task queue's `name`")
}

func workerCommand(temporal Temporal) *cobra.Command {
	var queue batch.Queue
	var parallel int
	cmd := &cobra.Command{
		Use: "worker --temporal ADDRESS", Short: "Run the rows that batches hand to a task queue", Args: needs(0, 0),
		Long: "Run the rows that batches hand to a task queue. Their secrets are this process's ERRAND_INPUT_* variables, and their\n" +
			"relative paths start in its folder. Ctrl-C lets the rows under way end.",
		Example: "  ERRAND_INPUT_PASSWORD=… errand-temporal worker --temporal 127.0.0.1:7233 --parallel 4",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) (err error) {
			if queue.Address == "" || queue.Name == "" {
				return errors.New("a worker needs a server and a queue; give --temporal HOST:PORT")
			}
			if err := checkParallel(parallel); err != nil {
				return err
			}
			if client.Executable, err = companion("errand"); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends it at once
			return temporal.Work(ctx, *client, queue, parallel)
		}),
	}
	defineQueueFlags(cmd, &queue, "the Temporal server's `address`, as HOST:PORT")
	cmd.Flags().IntVar(&parallel, "parallel", 2, "run `N` rows at once, each in a context of its own")
	return cmd
}

// companion finds the other program of a release: beside this one, or on PATH.
func companion(name string) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	for _, place := range []string{filepath.Join(filepath.Dir(self), name), name} {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("a batch on Temporal needs the program %s, which is neither in %s nor on PATH; take it from the release archive, or build it with `go build ./cmd/%[1]s`", name, filepath.Dir(self))
}

// handOver gives this process's command line to errand-temporal.
func handOver() error {
	program, err := companion("errand-temporal")
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return syscall.Exec(program, append([]string{program}, os.Args[1:]...), os.Environ())
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console tells the child too
	child := exec.Command(program, os.Args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err = child.Run(); errors.As(err, new(*exec.ExitError)) {
		return exitCode(child.ProcessState.ExitCode())
	}
	return err
}
