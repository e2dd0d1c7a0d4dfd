package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/report"
	"github.com/errand-gui/errand/internal/suite"
)

type testFlags struct {
	taskFlags
	junit, report string
	parallel      int
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use: "test PATH…", Short: "Run contracts as tests, and write one report", Args: needs(1, math.MaxInt), ValidArgsFunction: completeContracts,
		Long: "Run each contract in these files and folders, except those that others include. A task that stops has failed, and the rest still run.\n\n" +
			"Exit codes: 0 all completed, 1 some did not, 2 refused, 130 interrupted.",
		Example: "  errand test smoke --input base=http://localhost:5173\n  errand test smoke --junit junit.xml --parallel 4",
		RunE:    withClient(f.run),
	}
	f.define(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	flags.StringVar(&f.report, "report", "errand-test.html", "write the HTML report to this `file`")
	flags.IntVar(&f.parallel, "parallel", 1, "run `N` contracts at a time")
	flags.BoolVar(&f.options.Headed, "headed", false, "show the browser's windows")
	return cmd
}

func findSuite(client *api.Client, paths, given []string) (suite.Suite, error) {
	inputs, err := pairs("input", given)
	if err != nil {
		return suite.Suite{}, err
	}
	return suite.Find(client, paths, inputs)
}

func (f *testFlags) run(cmd *cobra.Command, client *api.Client, paths []string) error {
	if f.parallel < 1 || f.parallel > mostParallel {
		return fmt.Errorf("--parallel takes a number from 1 to %d", mostParallel)
	}
	s, err := findSuite(client, paths, f.inputs)
	if err == nil {
		err = errors.Join(makeRoom(s, f.report), makeRoom(s, f.junit))
	}
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C leaves at once
	began := time.Now()
	s.Run(ctx, client, f.options, f.parallel, &testProgress{progress: newProgress(os.Stderr), total: len(s.Cases)})
	took := time.Since(began)

	if err := f.writeReports(s, began, took); err != nil {
		return err
	}
	if err := f.printOutcome(s, took); err != nil {
		return err
	}
	switch {
	case ctx.Err() != nil:
		return exitCode(api.Cancelled.ExitCode())
	case s.Failed() > 0:
		return exitCode(api.Failed.ExitCode())
	}
	return nil
}

// makeRoom finds out before the tests that a report could not be written after them.
func makeRoom(s suite.Suite, file string) error {
	if file == "" {
		return nil
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder, or no ordinary file; name a file for the report", file)
	}
	if err := s.Spares(file); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Dir(file), 0o755)
}

func (f *testFlags) writeReports(s suite.Suite, began time.Time, took time.Duration) (err error) {
	if f.junit != "" {
		err = atomicfile.Write(f.junit, suite.JUnit(s, began, took), 0o644)
	}
	if f.report == "" {
		return err
	}
	var page bytes.Buffer
	return errors.Join(err, report.WriteSuite(&page, s, began, took), atomicfile.Write(f.report, page.Bytes(), 0o644))
}

func (f *testFlags) printOutcome(s suite.Suite, took time.Duration) error {
	failed, status := s.Failed(), api.Completed
	if failed > 0 {
		status = api.Failed
	}
	if f.json {
		return printJSON(map[string]any{"status": status, "passed": len(s.Cases) - failed, "failed": failed, "contracts": s.Cases, "report": f.report})
	}
	fmt.Printf("%s in %s\n", styleOf(os.Stdout).paint(statusColour(status), fmt.Sprintf("%d passed, %d failed", len(s.Cases)-failed, failed)), duration(took.Milliseconds()))
	for _, c := range s.Cases {
		if !c.Passed() {
			fmt.Printf("  failed    %s (%s)\n", harmless(c.File), c.Kind())
		}
	}
	if len(s.Included) > 0 {
		fmt.Printf("  included  %s\n", harmless(strings.Join(s.Included, ", ")))
	}
	if f.report != "" {
		fmt.Printf("  report    %s\n", f.report)
	}
	return nil
}

// testProgress has a line for each contract that has ended, and on a terminal one for the step under way.
type testProgress struct {
	*progress
	ended, total int
}

func (p *testProgress) Step(c *suite.Case, event api.Event) {
	event.Step = c.File + " " + event.Step
	p.show(event)
}

func (p *testProgress) Ended(c *suite.Case) {
	p.ended++
	line := fmt.Sprintf("%d/%d  %s  %s", p.ended, p.total, harmless(c.File), p.style.paint(dim, duration(c.Took.Milliseconds())))
	if c.Passed() {
		p.write(p.style.paint(green, "✓ ")+line, true)
		return
	}
	why := strings.Join(append([]string{"", c.Cause()}, c.Details()...), "\n")
	p.write(p.style.paint(red, "✗ ")+line+strings.ReplaceAll(harmless(why), "\n", "\n    "), true)
}
