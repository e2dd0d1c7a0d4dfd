package batch

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/rows"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/service"
)

// settingOf gathers what, beside a row's cells, says what work it is.
func (b *Batch) settingOf(table *rows.Table, client *api.Client) ledger.Setting {
	task, digests := b.Order.Task, map[string]string{}
	var secrets policy.Secrets
	var variables []string
	for name, s := range b.secrets() {
		if value := cmp.Or(s.value, client.Caller.Getenv(s.Env), s.Value); value != "" && !s.column {
			secrets.Add(value)
			digests[name] = b.ledger.SecretDigest(value)
		}
		if s.Env != "" && !s.column {
			variables = append(variables, s.Env)
		}
	}
	shared := sharedInputs(task)
	maps.DeleteFunc(shared, func(name, _ string) bool { _, varies := b.columns.inputs[name]; return varies })
	start := withInputs(task.Contract.Start, shared)
	account, session := []any{task.Contract.Session, variables}, task.Contract.Session
	if setup := b.Order.Setup; setup != nil {
		inputs := sharedInputs(*setup)
		session = cmp.Or(session, setup.Contract.Session)
		account = append(account, setup.Contract.Session, policy.Origin(withInputs(setup.Contract.Start, inputs)), fixedValues(setup.Contract, inputs))
	}
	if session != "" {
		account = append(account, service.SignedIn(client.Home, session).UTC())
	}
	task.Contract.Inputs = nil
	setting := ledger.Setting{
		Goal: secrets.Mask(task.Contract.Goal), Site: secrets.Mask(policy.Origin(start)), Start: secrets.Mask(strings.TrimSuffix(start, "/")),
		Inputs: ledger.Digest(shared), Fixed: b.ledger.SecretDigest(fixedValues(task.Contract, nil)), Account: b.ledger.SecretDigest(account), Secrets: digests,
		Key: task.Contract.Key, Contract: wholePath(b.spec.Contract), Steps: ledger.Digest(secrets.Mask(string(contract.Format(&task.Contract)))),
		File: wholePath(b.spec.Rows), Sheet: table.Sheet, Title: secrets.Mask(table.Title), OneOfMany: table.OneOfMany,
	}
	if len(setting.Title) > mostTitle {
		setting.Title = outline.Clip(setting.Title, mostTitle) + " " + ledger.Digest(setting.Title)
	}
	if info, err := os.Stat(b.spec.Rows); err == nil && info.Mode().IsRegular() {
		setting.Saved = info.ModTime().UnixNano()
	} else {
		setting.File = "a pipe" // its name changes from run to run
	}
	return setting
}

const mostTitle = 120

// sharedInputs are those that the contract or the command gives, but for the secret ones.
func sharedInputs(task lane.Task) map[string]string {
	shared := map[string]string{}
	for name, input := range task.Contract.Inputs {
		shared[name] = input.Value
	}
	maps.Copy(shared, task.Inputs)
	maps.DeleteFunc(shared, func(name, _ string) bool { return task.Contract.Inputs[name].Secret })
	return shared
}

// withInputs leaves out each input that is not given.
func withInputs(text string, inputs map[string]string) string {
	text, _ = contract.Expand(text, func(name string) (string, bool) { return inputs[name], true }) // no name is missing
	return text
}

// fixedValues lists what the steps enter and where they go, whatever the fields and the inputs are called.
func fixedValues(c contract.Contract, inputs map[string]string) (values []string) {
	for _, step := range c.Steps {
		texts := step.Values
		if step.Op == contract.Goto || step.Op == contract.NewTab {
			texts = []string{step.Arg}
		}
		for _, text := range texts {
			if text = strings.TrimSpace(withInputs(text, inputs)); text != "" {
				values = append(values, text)
			}
		}
	}
	// An input may also pick a company or a workspace by its name.
	values = slices.AppendSeq(values, maps.Values(inputs))
	slices.Sort(values)
	return slices.Compact(values)
}
