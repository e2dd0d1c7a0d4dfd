package batch

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
)

// A secret is a secret input of the contract or of the setup. It is given if a column or --input has its value.
type secret struct {
	contract.Input
	given, column bool
	// value is that of --input.
	value string
}

func (b *Batch) secrets() iter.Seq2[string, secret] {
	return func(yield func(string, secret) bool) {
		for _, task := range []*lane.Task{&b.Order.Task, b.Order.Setup} {
			if task == nil {
				return
			}
			for _, name := range slices.Sorted(maps.Keys(task.Contract.Inputs)) {
				input := task.Contract.Inputs[name]
				value, given := task.Inputs[name]
				_, column := b.columns.inputs[name]
				if column = column && task != b.Order.Setup; input.Secret && !yield(name, secret{input, given || column, column, value}) {
					return
				}
			}
		}
	}
}

// CheckVariables refuses a batch that is to start rows here, and lacks a secret for them.
func (b *Batch) CheckVariables(caller api.Caller) error {
	for name, s := range b.secrets() {
		if b.Runs > 0 && s.Env != "" && !s.given && !s.Pending && caller.Getenv(s.Env) == "" {
			return fmt.Errorf("the input %s comes from the variable %s, which is not set; set it", name, s.Env)
		}
	}
	return nil
}

// CheckNoSecrets refuses a batch whose order or rows hold a secret, as another machine is to run them.
func (b *Batch) CheckNoSecrets() error {
	for name, s := range b.secrets() {
		if s.given || s.Value != "" {
			return fmt.Errorf("the secret input %s would be kept in Temporal's history; declare it as {env: ERRAND_INPUT_%s}, "+
				"set that variable on each worker, and give it in no column or --input", name, strings.ToUpper(name))
		}
	}
	return nil
}

// exposed returns one of the passwords whose value a historian would be given, if there is one.
func (r *run) exposed(passwords []string) string {
	for _, name := range passwords {
		input, declared := r.Order.Task.Contract.Inputs[name]
		if _, column := r.columns.inputs[name]; r.historian != nil && !input.Secret && (declared || column || r.Order.Task.Inputs[name] != "") {
			return name
		}
	}
	return ""
}

// refuse is [Batch.CheckNoSecrets] for inputs that only the page has shown to be passwords.
func (r *run) refuse(passwords []string) {
	if name := r.exposed(passwords); name != "" {
		r.stop(fmt.Errorf("the input %s goes into a password field, and would be kept in Temporal's history; run the rest without --temporal, "+
			"or declare it as {env: ERRAND_INPUT_%s} and set that variable on each worker", name, strings.ToUpper(name)))
	}
}

// forgetPasswords deletes the histories that have turned out to hold one. That of a row under way is left for the next run.
func (r *run) forgetPasswords(ctx context.Context) error {
	passwords, err := r.ledger.Passwords()
	if err != nil || r.exposed(passwords) == "" {
		return err
	}
	for row, err := range r.ledger.Rows() {
		if o := row.Outcome; err == nil && o.Workflow != "" && o.Status != ledger.Sending {
			if err = r.historian.Forget(ctx, o.Workflow); err == nil {
				err = r.ledger.Unlink(row)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hidePasswords makes a secret of each input that is typed, and is called a password or goes into a field that is.
// The table's values reach the results and the report even of rows that never get to the page.
func (b *Batch) hidePasswords(names []string) {
	c := &b.Order.Task.Contract
	for _, step := range slices.Concat(c.Steps, c.Whenever) {
		if step.Op != contract.Fill && step.Op != contract.Type {
			continue
		}
		field := cmp.Or(step.Target, &contract.Target{})
		intoPassword := slices.ContainsFunc([]string{field.Text, field.Name, field.Describe, field.ID, field.CSS}, lexicon.NamesSecret)
		_, _ = contract.Expand(strings.Join(step.Values, ""), func(name string) (string, bool) {
			input, declared := c.Inputs[name]
			if !input.Secret && slices.Contains(names, name) && (intoPassword || lexicon.NamesSecret(name)) {
				if c.Inputs == nil {
					c.Inputs = map[string]contract.Input{}
				}
				input.Secret, input.Pending = true, input.Pending || !declared
				c.Inputs[name] = input
				b.note("%s looks like a password, and is kept secret", name)
			}
			return "", true
		})
	}
}

// maskPasswords masks, in all rows, the columns that some row has put into a password field.
func (b *Batch) maskPasswords() error {
	names, err := b.ledger.Passwords()
	for _, name := range names {
		if at, ok := b.columns.inputs[name]; ok && !slices.Contains(b.columns.secret, at) {
			b.columns.secret = append(b.columns.secret, at)
			b.note("%s goes into a password field, and is kept secret; declare it as {secret: true}", name)
		}
	}
	return err
}
