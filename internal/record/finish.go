package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// A Recording is a finished one. It holds no secret.
type Recording struct {
	Contract *contract.Contract
	Evidence *evidence.File
	// Notes say what the person should check.
	Notes []string
}

// ErrEmpty means that the person did nothing that makes a step.
var ErrEmpty = errors.New("nothing was recorded, so no file was written; do the task in the window before you finish")

// Finish completes a contract that has its start, and perhaps its goal and session.
func (r *Recorder) Finish(ctx context.Context, c contract.Contract) (*Recording, error) {
	r.Show = nil // each step has been shown
	r.joinWidgets()
	r.enterForNameless()
	r.dropNameless()
	r.drafts = slices.DeleteFunc(r.drafts, (*draft).idle)
	r.dropSlips()
	if r.last().onlyFocuses() {
		r.drafts = r.drafts[:len(r.drafts)-1]
	}
	if len(r.drafts) == 0 || r.first == nil {
		return nil, ErrEmpty
	}
	r.dropUnusedInputs()
	r.inputRows()
	r.guardSecrets()
	seen := r.first
	for _, d := range r.drafts {
		d.before = cmp.Or(d.before, seen)
		d.after = cmp.Or(d.after, d.before)
		seen = d.after
	}
	origins := r.origins(c.Start)
	r.shortenAddresses()
	for i, d := range r.drafts {
		d.step.Effect = d.effect(origins, d == r.last())
		// The answer to "are you sure?" does what was asked for.
		if asking := r.drafts[max(0, i-1)]; d.step.Effect == contract.Submit && d.revealed && asking != d && asking.node != nil && asking.step.Effect == "" && asking.asks() {
			d.step.Effect = cmp.Or(append(policy.EffectsOf(asking.node), contract.Submit)...)
		}
	}
	c.Version, c.Success = contract.Version, r.verify(ctx)
	file := &evidence.File{Version: evidence.Version, Recorded: time.Now(), End: evidence.ScreenOf(seen.Snapshot, r.secrets.Mask)}
	for i, d := range r.drafts {
		if c.Steps = append(c.Steps, d.step); d.step.Target != nil && d.step.Target.Nth > 0 {
			r.note("no words tell " + d.step.Target.String() + " from its like, so it is found by its position; check that step")
		}
		step := evidence.Step{Op: d.step.Op, Controls: d.controls, Screen: evidence.ScreenOf(d.before.Snapshot, r.secrets.Mask)}
		if step.PauseMS = d.at.Sub(r.first.at).Milliseconds(); i > 0 {
			step.PauseMS = d.at.Sub(r.drafts[i-1].at).Milliseconds()
		}
		file.Steps = append(file.Steps, step)
	}
	c.Goal = cmp.Or(c.Goal, r.goal())
	r.scope(&c, origins)
	r.maskEvidence(file)
	r.declare(&c)
	return &Recording{Contract: &c, Evidence: file, Notes: r.maskedNotes()}, nil
}

// idle reports whether a step is a click on plain text that changed nothing.
func (d *draft) idle() bool {
	n := d.node
	if (d.step.Op != contract.Click && d.step.Op != contract.DoubleClick) || n.Control || n.Reacts || n.Seen || d.after == nil || len(d.writes) > 0 || d.step.Dialog != nil {
		return false
	}
	return sameScreen(d.before, d.after)
}

// guardSecrets makes a secret of each input that holds one, and one input of a password and its repeat.
func (r *draftContract) guardSecrets() {
	for _, in := range r.inputs {
		if in.secret {
			r.secrets.Add(in.value)
		}
	}
	for _, d := range r.drafts {
		if d.input == nil || len(d.step.Values) != 1 {
			continue
		}
		if first := slices.IndexFunc(r.inputs, func(in *input) bool { return in.secret && in.value == d.input.value }); first >= 0 && d.input.secret {
			d.input = r.inputs[first]
			d.step.Values = []string{d.input.reference()}
		}
	}
	for _, in := range r.inputs {
		in.secret = in.secret || r.secrets.In(in.value)
	}
}

// origins lists where the person acted, the start first.
func (r *Recorder) origins(start string) (origins []string) {
	addresses := []string{start, r.first.URL}
	for _, d := range r.drafts {
		if addresses = append(addresses, d.before.URL, d.after.URL); d.node != nil {
			addresses = append(addresses, d.node.Address)
		}
		if d.step.Op == contract.Goto || d.step.Op == contract.NewTab {
			addresses = append(addresses, d.step.Arg)
		}
	}
	for _, address := range addresses {
		if strings.HasPrefix(address, "http") && !slices.Contains(origins, policy.Origin(address)) {
			origins = append(origins, policy.Origin(address))
		}
	}
	return origins
}

// effect judges a step by what it sent and by its control's words.
func (d *draft) effect(origins []string, last bool) contract.Effect {
	if !slices.Contains([]contract.Op{contract.Click, contract.DoubleClick, contract.Press, contract.Drag}, d.step.Op) || (d.step.Dialog != nil && !d.step.Dialog.Accept) {
		return ""
	}
	n, wrote := d.node, slices.ContainsFunc(d.writes, func(address string) bool { return policy.Covered(origins, address) })
	n = policy.SetOff(n, d.step.Op == contract.Press && d.step.Arg == "Enter", d.before.Nodes)
	signalled := policy.EffectsOf(n)
	asks := d.asks() // a Delete that only asks whether you are sure has deleted nothing yet
	leads := n.Href != "" && d.step.Dialog == nil
	switch {
	case len(signalled) > 0 && (wrote || (!asks && !leads)):
		return signalled[0]
	case wrote || (n.Submits && !asks):
		return contract.Submit
	case d.onDesktop() && !asks && (last || d.closes()) && (n.Role == "button" || d.step.Arg == "Enter") && !dismissal.MatchString(n.Title()):
		return contract.Submit // a program's writes cannot be seen
	}
	return ""
}

// asks reports whether the step brought up a dialog.
func (d *draft) asks() bool {
	if d.node == nil {
		return false
	}
	now := d.after.Node(d.node.ID)
	return (now != nil && now.Behind && !d.node.Behind) || slices.ContainsFunc(d.after.Nodes, func(other *ui.Node) bool {
		return other.Visible() && other.Layer > d.node.Layer && !shows(d.before, other)
	})
}

var dismissal = regexp.MustCompile(`(?i)^(cancel|close|no|back|quit|abbrechen|schließen|cancelar|cerrar|annuler|fermer|hủy|取消|キャンセル)$`)

func (d *draft) onDesktop() bool { return evidence.Screen{URL: d.before.URL}.OnDesktop() }

// closes reports whether the step's control went away with its dialog, or its window.
func (d *draft) closes() bool {
	return d.node != nil && !d.node.Seen && d.node.Layer < 2 && !slices.ContainsFunc(d.after.Nodes, func(n *ui.Node) bool {
		return n.Visible() && (n.ID == d.node.ID || match.Same(n.Title(), d.node.Title()))
	})
}

// verify gives steps their expect, and returns the conditions of success.
func (r *Recorder) verify(ctx context.Context) (success []contract.Condition) {
	from, final := 0, r.last().after
	for i, d := range r.drafts {
		acts := d.node != nil && !d.sets() && d.step.Op != contract.Hover && d.step.Op != contract.Download
		ends := i == len(r.drafts)-1
		if !d.step.Effect.BeyondLocal() && !ends && d.before.URL == d.after.URL && d.node != nil && !d.node.Seen {
			continue
		}
		change := r.changeOf(ctx, d, r.drafts[from:i+1])
		var proof []contract.Condition
		if d.step.Effect.BeyondLocal() || ends {
			proof = change.proof()
		}
		switch {
		case d.step.Effect.BeyondLocal():
			if d.step.Expect, from = proof, i+1; proof == nil {
				r.note("nothing on the screen showed what " + d.step.String() + " did; give that step an `expect`")
			}
		case acts:
			d.step.Expect = change.arrival()
		}
		if ends {
			success = append(r.lasting(success, final), proof...)
		} else if d.step.Effect.BeyondLocal() {
			success = proof
		}
	}
	if success = slices.CompactFunc(success, func(a, b contract.Condition) bool { return a.String() == b.String() }); len(success) > 0 {
		return success
	}
	return r.weakSuccess()
}

// lasting keeps the conditions that still hold on the last screen.
func (r *draftContract) lasting(conditions []contract.Condition, final *look) []contract.Condition {
	if r.last().step.Effect.BeyondLocal() {
		return nil // it has its own proof
	}
	return slices.DeleteFunc(slices.Clone(conditions), func(c contract.Condition) bool {
		if c.URL != nil {
			return !strings.Contains(final.URL, *c.URL)
		}
		return c.Text == nil || !slices.ContainsFunc(allLines(final), func(line string) bool { return match.Contains(line, r.literal(*c.Text)) })
	})
}

// weakSuccess is for a recording whose end the screen does not show.
func (r *draftContract) weakSuccess() []contract.Condition {
	switch d := r.last(); {
	case d.step.Op == contract.Check || d.step.Op == contract.Uncheck:
		return []contract.Condition{{Checked: new(d.step.Op == contract.Check), In: d.step.Target}}
	case d.sets() && d.input != nil && !d.input.secret:
		return []contract.Condition{{Value: new(d.input.reference()), In: d.step.Target}}
	case d.step.Op != contract.Download:
		r.note("nothing on the last screen showed that the task was done, so only the server's answer can prove it; write a `success` if you can")
	}
	return contract.ByWrites()
}

func (r *draftContract) goal() string {
	for _, d := range slices.Backward(r.drafts) {
		if control := d.controls["target"]; d.step.Effect.BeyondLocal() && control != nil && control.Name != "" {
			return literal(control.Name) + ", as recorded"
		}
	}
	return "Repeat the recorded task"
}

// scope allows what the person did, and no more.
func (r *draftContract) scope(c *contract.Contract, origins []string) {
	if slices.ContainsFunc(origins, func(origin string) bool { return !policy.Covered(policy.DefaultOrigins(c.Start), origin) }) {
		c.Scope.Origins = origins
	}
	for _, step := range c.Steps {
		switch step.Op {
		case contract.Download:
			c.Scope.Write = []string{"downloads"}
		case contract.Upload:
			c.Scope.Read = []string{"."}
			r.note("a browser does not tell where a file came from; put it beside the contract, or give its path as an input and its folder in scope.read")
		}
	}
	if c.Scope.Effects = contract.EffectsOf(c.Steps); c.Scope.Effects != nil {
		r.note("scope.effects allows what you did without asking; take an effect out to be asked each time")
	}
}

// declare lists the inputs that are used, and takes out any secret that a page has repeated.
func (r *draftContract) declare(c *contract.Contract) {
	data, _ := json.Marshal(c) // it holds only plain values
	text := string(data)
	for _, in := range r.inputs {
		quoted, _ := json.Marshal(in.value)
		if in.secret && len(in.value) >= 6 {
			text = strings.ReplaceAll(text, string(quoted[1:len(quoted)-1]), in.reference())
		}
	}
	var clean contract.Contract
	if text != string(data) && json.Unmarshal([]byte(text), &clean) == nil {
		*c = clean
	}
	c.Inputs = map[string]contract.Input{}
	for _, in := range append(r.inputs, &input{name: braces, value: "{{"}) {
		switch {
		case !strings.Contains(text, in.reference()):
		case in.secret:
			c.Inputs[in.name] = contract.SecretInput(in.name)
			r.note(in.name + " is secret, and was not stored; to replay, set " + c.Inputs[in.name].Env)
		default:
			c.Inputs[in.name] = contract.Input{Value: in.value}
		}
	}
}

func (r *draftContract) maskEvidence(file *evidence.File) {
	for _, step := range file.Steps {
		for key, c := range step.Controls {
			if r.secrets.In(c.Target.String()) {
				delete(step.Controls, key)
			}
			if r.secrets.In(strings.Join(append(c.Labels, c.Name), " ")) {
				c.Crop = nil
			}
			for _, text := range []*string{&c.Name, &c.Href, &c.Context, &c.Before, &c.After} {
				*text = r.secrets.Mask(*text)
			}
			for _, texts := range [][]string{c.Labels, c.Keys} {
				for i := range texts {
					texts[i] = r.secrets.Mask(texts[i])
				}
			}
		}
	}
}

func (r *draftContract) maskedNotes() (notes []string) {
	for _, note := range r.notes {
		notes = append(notes, r.secrets.Mask(note))
	}
	return notes
}
