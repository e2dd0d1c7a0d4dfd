package batch

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/rows"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/suggest"
)

// A binding says what each of the file's columns is for.
type binding struct {
	// inputs gives the column of each input that has one.
	inputs map[string]int
	secret []int
	all    []ledger.Column
}

func (c binding) values(cells []string) map[string]string {
	values := make(map[string]string, len(c.inputs))
	for name, at := range c.inputs {
		values[name] = cells[at]
	}
	return values
}

func (c binding) mask(cells []string) {
	for _, at := range c.secret {
		cells[at] = policy.Masked
	}
}

// InputColumns returns the positions of the columns that the contract uses.
func (b *Batch) InputColumns() []int {
	return slices.Compact(slices.Sorted(maps.Values(b.columns.inputs)))
}

// loadTask reads a contract, and returns every name that it may be given. With open, a name need not be declared.
func loadTask(client *api.Client, file string, given map[string]string, open bool) (task lane.Task, names []string, err error) {
	opened, err := os.Open(file)
	if err != nil {
		return task, nil, fmt.Errorf("cannot read the contract: %w", err)
	}
	defer opened.Close()
	data, err := api.ReadLimited(opened)
	if err != nil {
		return task, nil, fmt.Errorf("cannot read the contract: %w", err)
	}
	limits, err := client.Caller.Cap(client.Home)
	if err != nil {
		return task, nil, err
	}
	draft, err := parse.With(file, data, parse.Options{AnyName: true, Open: api.Includes(filepath.Dir(file), limits)})
	if err != nil {
		return task, nil, err
	}
	names = append(draft.Undeclared(), slices.Sorted(maps.Keys(draft.Inputs))...)
	supplied := map[string]string{}
	task.Inputs = map[string]string{}
	for _, name := range names {
		value, ok := given[name]
		if ok {
			task.Inputs[name] = value
		}
		if ok || open {
			supplied[name] = value
		}
	}
	if task.Dir, err = filepath.Abs(filepath.Dir(file)); err != nil {
		return task, nil, err
	}
	request, err := client.Parse(file, data, task.Dir, supplied)
	if err != nil {
		return task, nil, err
	}
	if task.Contract = *request.Contract; slices.ContainsFunc(task.Contract.Places(), func(p contract.Place) bool { return p.OnDesktop() }) {
		return task, nil, fmt.Errorf("%s: a batch runs in a browser, and not in a desktop program; use `errand run` with a `key` for each row", file)
	} else if task.Contract.Start == "" || task.Contract.Start[0] == '/' {
		return task, nil, fmt.Errorf("%s: in a batch, each task begins where the contract says, not where the last one ended; give it a `start` with a whole address", file)
	}
	return task, names, nil
}

// load reads the contracts, and opens the rows at their header.
func (b *Batch) load(client *api.Client) (*rows.Table, error) {
	spec := b.spec
	task, names, err := loadTask(client, spec.Contract, spec.Inputs, true)
	if err != nil {
		return nil, err
	}
	b.Order = lane.Order{Task: task, Options: spec.Options, Fresh: spec.Fresh}
	var setupNames []string
	if spec.Setup != "" {
		b.Order.Setup = &lane.Task{}
		if *b.Order.Setup, setupNames, err = loadTask(client, spec.Setup, spec.Inputs, false); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Inputs)) {
		if !slices.Contains(names, name) && !slices.Contains(setupNames, name) {
			return nil, fmt.Errorf("--input %s names no input of the contract; its inputs are %s", name, strings.Join(names, ", "))
		}
	}
	b.hidePasswords(names)
	task = b.Order.Task
	wanted := rows.Options{Sheet: spec.Sheet, Encoding: spec.Encoding, KeepTotals: spec.accepts(AcceptTotals)}
	for _, name := range names {
		input, declared := task.Contract.Inputs[name]
		switch _, given := task.Inputs[name]; {
		case given:
		case !declared || (input.Pending && input.Env == ""):
			wanted.Need = append(wanted.Need, name)
		default:
			wanted.May = append(wanted.May, name)
		}
	}
	if len(wanted.Need)+len(wanted.May) == 0 {
		return nil, fmt.Errorf("%s takes nothing from the rows, so each would do the same; write {{column}} where a row's value goes, or declare the columns under `inputs`", spec.Contract)
	}
	table, err := rows.Open(spec.Rows, wanted)
	if err != nil {
		return nil, err
	}
	b.Columns = table.Columns
	if err := b.bind(table, wanted); err != nil {
		table.Close()
		return nil, err
	}
	return table, nil
}

func (b *Batch) bind(table *rows.Table, wanted rows.Options) error {
	c, declared := &b.columns, b.Order.Task.Contract.Inputs
	c.inputs = map[string]int{}
	var fixed, unused []string
	for _, name := range slices.Concat(wanted.Need, wanted.May) {
		switch at := table.Column(name); {
		case at >= 0 && declared[name].Secret:
			c.inputs[name], c.secret = at, append(c.secret, at)
		case at >= 0:
			c.inputs[name] = at
		case declared[name].Env == "":
			fixed = append(fixed, name)
		}
	}
	used := b.InputColumns()
	for at, heading := range b.Columns {
		if !slices.Contains(used, at) {
			if unused = append(unused, heading); lexicon.NamesSecret(heading) {
				c.secret = append(c.secret, at)
			}
		}
	}
	for _, name := range fixed {
		if like := resembling(name, unused); like != "" {
			return b.faultAt(0, "there is no column for %q, so every row would get the contract's own value; if %q is meant, rename it; if not, give the value with --input %s=…", name, like, name)
		}
	}
	if len(fixed) > 0 {
		b.note("no column for %s: every row gets the contract's own value", strings.Join(fixed, ", "))
	}
	if len(unused) > 0 {
		b.note("columns that the contract does not use: %s", strings.Join(unused, ", "))
	}
	return b.identify(table, used)
}

func resembling(name string, headings []string) string {
	for _, heading := range headings {
		a, b := rows.Fold(name), rows.Fold(heading)
		if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
			return heading
		}
	}
	return suggest.Nearest(name, headings)
}

// identify tells the ledger what each column is.
func (b *Batch) identify(table *rows.Table, used []int) error {
	c := &b.columns
	for at, heading := range b.Columns {
		name := rows.Fold(heading)
		if slices.ContainsFunc(c.all, func(other ledger.Column) bool { return other.Name == name }) {
			name += fmt.Sprint(" ", at)
		}
		c.all = append(c.all, ledger.Column{Name: name, Sent: slices.Contains(used, at), Secret: slices.Contains(c.secret, at)})
	}
	for _, name := range b.spec.Key {
		at := table.Column(name)
		if at < 0 || c.all[at].Secret {
			return b.faultAt(0, "--key %s is no column, or a secret one; the columns are %s", name, strings.Join(b.Columns, ", "))
		}
		c.all[at].Key = true
	}
	return nil
}

func (b *Batch) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

// checkInputs fails a row that has an empty cell where some text is needed. It
// would otherwise be found out only at that step, which may come after the submit.
func (b *Batch) checkInputs(cells []string) ledger.Outcome {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == "" }) {
		return ledger.Outcome{}
	}
	lookup := func(name string) (string, bool) {
		if at, ok := b.columns.inputs[name]; ok {
			return cells[at], true
		}
		return "any", true
	}
	c := &b.Order.Task.Contract
	_, err := contract.ExpandAll(slices.Concat(c.Success, c.Stop), lookup)
	for _, step := range append([]contract.Step{{Arg: c.Start}}, c.Steps...) {
		if len(step.If) > 0 {
			step = contract.Step{If: step.If}
		}
		_, failed := step.Expand(lookup)
		err = cmp.Or(err, failed)
	}
	if err == nil {
		return ledger.Outcome{}
	}
	return ledger.Outcome{Status: ledger.Failed, Reason: string(api.InputNeeded), Message: err.Error() + "; fill in the cell"}
}
