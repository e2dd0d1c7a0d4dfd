package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/model"
)

const (
	mostParallel = 256
	// queueParallel is the default of --parallel on Temporal, where the rows under way cost this machine little.
	queueParallel = 16
	// batchGarbage is in percent of the live heap. Go's own 100 would double the peak of reading a large table.
	batchGarbage = 25
)

type batchFlags struct {
	spec         batch.Spec
	pace         batch.Pace
	queue        batch.Queue
	files        batch.Files
	inputs       []string
	rate         string
	dryRun, json bool
	flags        *pflag.FlagSet
}

// batchCommand is the same in both programs, but that errand has no temporal.
func batchCommand(temporal *Temporal) *cobra.Command {
	var f batchFlags
	cmd := &cobra.Command{
		Use: "batch FILE --rows TABLE", Short: "Run a contract once for each row of a table, and never send a row twice", Args: needs(1, 1), ValidArgsFunction: completeContracts,
		Long: "Run a contract once for each row of a table, with the columns as its inputs. The same command again does only\n" +
			"what is not done. Ctrl-C lets the rows under way end, and starts no more.\n\n" +
			"Exit codes: 0 all done, 1 rows failed or are left, 2 refused, 3 rows wait for your word, 130 interrupted.",
		Example: `  errand batch task.yaml --rows people.csv --dry-run
  errand batch task.yaml --rows people.xlsx --setup login.yaml --parallel 4 --out results.csv
  errand batch task.yaml --rows people.csv --not-done TASK    after checking a row whose outcome is unknown`,
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			f.spec.Contract, f.flags = args[0], cmd.Flags()
			if err := f.check(); err != nil {
				return err
			}
			switch given := cmd.Flags().Changed; {
			case f.queue.Address == "" && (given("temporal") || given("namespace") || given("queue")), f.queue.Name == "":
				return errors.New("a batch on Temporal needs a server and a queue; give --temporal HOST:PORT")
			case f.queue.Address != "" && temporal == nil:
				return handOver()
			case f.queue.Address != "" && !given("parallel"):
				f.pace.Parallel = queueParallel
			case f.queue.Address == "" && temporal != nil:
				return errors.New("give the server with --temporal HOST:PORT, or use `errand batch` for this machine alone")
			}
			return f.run(cmd.Context(), client, temporal)
		}),
	}
	f.define(cmd)
	return cmd
}

func (f *batchFlags) define(cmd *cobra.Command) {
	flags, spec := cmd.Flags(), &f.spec
	flags.SortFlags = false
	flags.StringVar(&spec.Rows, "rows", "", "the `table`: CSV, TSV, JSON Lines or xlsx")
	flags.StringVar(&spec.Sheet, "sheet", "", "the `name` of the workbook's sheet")
	flags.StringVar(&spec.Encoding, "encoding", "", "the `name` of a text file's encoding, such as windows-1252")
	flags.StringArrayVar(&f.inputs, "input", nil, "give every row an input, as `name=value`; may be repeated")
	flags.StringVar(&spec.Setup, "setup", "", "a contract's `file` to run once in each context, to sign in")
	flags.IntVar(&f.pace.Parallel, "parallel", 1, "run `N` rows at once, each in a context of its own; on Temporal, 16 unless given")
	flags.BoolVar(&spec.Fresh, "fresh", false, "give each row a new context; slower")
	flags.StringVar(&f.rate, "rate", "", "start at most this many rows: `N/s`, N/m or N/h")
	flags.IntVar(&spec.Limit, "limit", 0, "start only `N` rows in this run")
	flags.IntVar(&f.pace.StopAfter, "stop-after", 5, "stop when `N` rows in succession do not complete; 0 never stops")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the contract and every row, say what would run, open no page and write no file")
	flags.StringVarP(&f.files.Out, "out", "o", "", "write each row with its status and outputs to this `file`: .csv, .tsv, .xlsx, .json or .jsonl")
	flags.StringVar(&f.files.Report, "report", "", "write the HTML report to this `file`, and not under ERRAND_HOME")
	flags.BoolVar(&f.json, "json", false, "print the summary as one JSON object")
	flags.StringVar(&spec.Name, "name", "", "the `name` of this piece of work, such as its month")
	flags.StringArrayVar(&spec.Key, "key", nil, "a `column` that says which row is which; may be repeated")
	flags.StringVar(&spec.Duplicates, "duplicates", batch.ReportDuplicates, "what to do with the copies of a row: `report`, skip or run")
	flags.StringSliceVar(&spec.Done, "done", nil, "say that the row of this `task` arrived; may be repeated")
	flags.StringSliceVar(&spec.NotDone, "not-done", nil, "say that the row of this `task` did not arrive, and send it again; may be repeated")
	flags.StringSliceVar(&spec.Accept, "accept", nil, "say `what` the table is: the same work (same), with further rows (rows), or new work (new, with --name); also contract, totals")
	flags.BoolVar(&spec.Options.Headed, "headed", false, "show the browser's windows")
	flags.BoolVar(&spec.Options.Screenshots, "screenshots", false, "keep a screenshot of every step, for each row's own report")
	flags.StringVar(&spec.Options.Chooser, "chooser", "", "what chooses by meaning: "+strings.Join(model.Names(), ", ")+" (default auto)")
	defineQueueFlags(cmd, &f.queue, "run the rows on the workers of the Temporal server at this `address`")
	oneOf(cmd, "chooser", model.Names()...)
	oneOf(cmd, "duplicates", batch.DuplicateChoices...)
	oneOf(cmd, "accept", batch.AcceptChoices...)
}

func (f *batchFlags) check() (err error) {
	spec := &f.spec
	switch {
	case spec.Rows == "":
		return errors.New("a batch needs its rows; give the table with --rows FILE")
	case spec.Limit < 0 || f.pace.StopAfter < 0:
		return errors.New("--limit and --stop-after take a number of rows, or 0 for no bound")
	case !slices.Contains(batch.DuplicateChoices, spec.Duplicates):
		return fmt.Errorf("--duplicates is report, skip or run, not %q", spec.Duplicates)
	case slices.ContainsFunc(spec.Accept, func(what string) bool { return !slices.Contains(batch.AcceptChoices, what) }):
		return fmt.Errorf("--accept is one of %s, not %q", strings.Join(batch.AcceptChoices, ", "), strings.Join(spec.Accept, ","))
	case slices.Contains(spec.Accept, batch.AcceptNew) && slices.Contains(spec.Accept, batch.AcceptSame):
		return errors.New("--accept is same or new, not both; keep one")
	case f.dryRun && len(spec.Done)+len(spec.NotDone) > 0:
		return errors.New("--done and --not-done are remembered, and --dry-run changes nothing; leave one out")
	}
	if err := checkParallel(f.pace.Parallel); err != nil {
		return err
	}
	if f.pace.Gap, err = batch.ParseRate(f.rate); err != nil {
		return err
	}
	if spec.Inputs, err = pairs("input", f.inputs); err != nil {
		return err
	}
	return f.files.Check(*spec)
}

func checkParallel(n int) error {
	if n < 1 || n > mostParallel {
		return fmt.Errorf("--parallel is from 1 to %d, not %d", mostParallel, n)
	}
	return nil
}

// runner returns what does the batch's rows. In a dry run, it checks what it can and connects to nothing.
func (f *batchFlags) runner(ctx context.Context, client *api.Client, b *batch.Batch, temporal *Temporal) (batch.Runner, error) {
	if temporal == nil {
		return lane.NewPool(client, b.Order), b.CheckVariables(client.Caller)
	}
	if err := b.CheckNoSecrets(); err != nil || f.dryRun {
		return nil, err
	}
	return temporal.Dial(ctx, f.queue, b.Order)
}

func (f *batchFlags) run(ctx context.Context, client *api.Client, temporal *Temporal) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(batchGarbage)
	}
	b, err := batch.Prepare(client, f.spec)
	if question, ok := errors.AsType[*batch.Question](err); ok {
		return errors.New(harmless(question.Ask(f.commandFor(question))))
	} else if err != nil {
		return err
	}
	defer b.Close()
	if err := b.CheckOwner(f.files); err != nil {
		return err
	}
	runner, err := f.runner(ctx, client, b, temporal)
	if err != nil {
		return err
	}
	began, bar := time.Now(), newBatchProgress(os.Stderr, b.Looks+b.Runs)
	for _, note := range b.Notes {
		bar.say("note: " + note)
	}
	var stopped error
	if !f.dryRun {
		stopped = f.follow(b, runner, bar)
	}
	summary, err := b.Summarize()
	if err != nil {
		return errors.Join(stopped, err)
	}
	summary.Ran, summary.MS = bar.ended, time.Since(began).Milliseconds()
	if stopped != nil {
		summary.Stopped = stopped.Error()
	}
	if f.dryRun {
		err = b.Preview(&summary)
	} else {
		err = b.Write(f.files, client.Home, &summary)
	}
	if f.json {
		err = errors.Join(err, printJSON(summary))
	} else {
		printBatch(summary)
	}
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "errand:", err)
		return exitCode(max(1, summary.ExitCode())) // not a refusal, as rows may have run
	case errors.Is(stopped, batch.ErrInterrupted), errors.Is(stopped, lane.ErrStopped):
		return exitCode(api.Cancelled.ExitCode())
	case summary.ExitCode() != 0:
		return exitCode(summary.ExitCode())
	}
	return nil
}

// follow runs the rows. The first Ctrl-C lets those under way end, and the second stops waiting for that.
func (f *batchFlags) follow(b *batch.Batch, runner batch.Runner, bar *batchProgress) error {
	defer runner.Close()
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	interrupts, drain := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)
	go func() {
		defer leave()
		for _, act := range []func(){func() {
			close(drain)
			bar.say("stopping after the rows under way; press Ctrl-C again to leave now")
		}, leave} {
			select {
			case <-interrupts:
				act()
			case <-ctx.Done():
				return
			}
		}
	}()
	defer bar.end()
	bar.draw()
	f.pace.Drain, f.pace.Ended = drain, bar.row
	return b.Run(ctx, runner, f.pace)
}
