package batch

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/contract"
)

// A secret is a secret input of the contract or of the setup. It is given if a column or --input has its value.
type secret struct {
	contract.Input
	given bool
}

func (b *Batch) secrets() iter.Seq2[string, secret] {
	return func(yield func(string, secret) bool) {
		for _, task := range []*lane.Task{&b.Order.Task, b.Order.Setup} {
			if task == nil {
				return
			}
			for _, name := range slices.Sorted(maps.Keys(task.Contract.Inputs)) {
				input := task.Contract.Inputs[name]
				_, given := task.Inputs[name]
				_, column := b.columns.inputs[name]
				if input.Secret && !yield(name, secret{input, given || (column && task != b.Order.Setup)}) {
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
