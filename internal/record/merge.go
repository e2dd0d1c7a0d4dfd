package record

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// aftermath is how long after a step a request, a download or a closing tab is put down to it.
const aftermath = 3 * time.Second

// take merges one gesture into the steps so far.
func (r *Recorder) take(ctx context.Context, g ui.Gesture) {
	last := r.last()
	switch g.Kind {
	case ui.Wrote:
		if g.At.Sub(last.at) < aftermath {
			last.writes = append(last.writes, g.URL)
		}
		return
	case ui.Answered:
		if last.step.Dialog, last.at = g.Answer, g.At; g.Answer.Text != nil && *g.Answer.Text != "" {
			g.Answer.Text = new(r.newInput("answer", *g.Answer.Text, false).reference())
		}
	case ui.Downloaded:
		if last.step.Op == contract.Click {
			last.step.Op, last.step.Path = contract.Download, "downloads/"
		}
	case ui.Went, ui.Opened, ui.Closed:
		r.move(g)
	case ui.Released:
		last.at = g.At
	default:
		r.handle(ctx, g)
	}
	r.resting = nil
}

// handle is for the gestures that are about a control.
func (r *Recorder) handle(ctx context.Context, g ui.Gesture) {
	last := r.last()
	if g.Screen == nil {
		switch {
		case g.Op == contract.DoubleClick:
			r.doubled()
		case g.Kind == ui.Edited && last.node != nil && last.node.ID == g.Node && !last.nameless():
			r.set(last, g)
		}
		return
	}
	before := r.met(g)
	n := before.Node(g.Node)
	if n == nil {
		return
	}
	if owner := ownerOf(before.Snapshot, g.Frame); owner != nil {
		g.Point[0], g.Point[1] = g.Point[0]+owner.Box[0], g.Point[1]+owner.Box[1]
	}
	// An edit is told once it is made, so only an earlier look has what was there.
	was := &n.Checked
	if g.Kind == ui.Edited {
		if was = nil; r.latest != nil && r.latest.Node(n.ID) != nil {
			was = new(r.latest.Node(n.ID).State())
		}
	}
	r.enterTab(g, before)
	if last = r.last(); last.node == nil || last.node.ID != n.ID || g.Kind != ui.Edited {
		r.saw(before)
	}
	d := &draft{at: g.At, node: n, before: before, gesture: g, was: was, revealed: last.before != nil && !shows(last.before, n)}
	switch {
	case g.Drawn || (r.drawing() && g.Kind == ui.Keyed && n.Field == "" && !n.Control):
		r.drawn(ctx, d, g)
	case g.Kind == ui.Pressed:
		r.click(d, g)
	case g.Kind == ui.Dropped:
		r.drop(d, g)
	case g.Kind == ui.Keyed:
		r.key(d, g)
	case g.Kind == ui.Edited:
		r.edit(d, g)
	}
}

func shows(seen *look, n *ui.Node) bool {
	old := seen.Node(n.ID)
	return old != nil && old.Visible()
}

// add appends a step, after dropping one that it makes needless.
func (r *Recorder) add(d *draft) {
	if last := r.last(); last.onlyFocuses() && !d.revealed {
		r.drafts = r.drafts[:len(r.drafts)-1]
	}
	r.drafts = append(r.drafts, d)
	if r.Show != nil && !d.onlyFocuses() && !d.nameless() {
		r.Show(r.secrets.Mask(d.step.String()))
	}
}

// onlyFocuses reports whether a step is a click that, for all that is known, did no more than put the cursor somewhere.
func (d *draft) onlyFocuses() bool {
	n := d.node
	clicked := d.step.Op == contract.Click || d.step.Op == contract.DoubleClick
	if clicked && n.Role == "slider" && d.after != nil && stateIn(d.after, n) != n.Value && n.Field == ui.StepField {
		return false
	}
	// Some menus close only on a click elsewhere.
	return clicked && len(d.writes) == 0 && !menuOpen(d.before) && (match.Able(n, match.Filling) || n.Field == ui.SelectField || n.Field == ui.FileField)
}

// nameless reports whether there are no words for a click's control. It may yet turn out to be part of setting a field.
func (d *draft) nameless() bool {
	return d.node != nil && d.step.Op != contract.Press && d.step.Target == nil
}

// aim names the draft's control under one of the step's keys, and keeps its evidence. It reports whether words were found.
func (r *Recorder) aim(d *draft, into *draft, key string, g ui.Gesture, use match.Use) bool {
	target, row, whole := r.name(d.before.Snapshot, d.node, use, g)
	if target == nil {
		return false
	}
	c := evidence.Describe(d.before.Snapshot, d.node, func(text string) string { return text }) // it is masked at the end
	c.Target, c.WholeRow, c.Crop = *target, whole, r.crop(d.node)
	if corner := evidence.Corner(d.before.Snapshot); d.node.Box.Holds(g.Point) {
		c.Point = [2]float64{g.Point[0] - corner[0], g.Point[1] - corner[1]}
	}
	if key != "to" {
		into.row = row
	}
	if into.controls == nil {
		into.controls = map[string]*evidence.Control{}
	}
	into.controls[key], *evidence.Targets(&into.step)[key] = c, target
	return true
}

func (r *Recorder) click(d *draft, g ui.Gesture) {
	n, use := d.node, match.Clicking
	d.step.Op = g.Op
	if g.Op == contract.Click && n.Field == ui.ToggleField && n.Role != "button" {
		if d.step.Op, use = contract.Check, match.Checking; n.Checked == "true" && !strings.HasSuffix(n.Role, "radio") {
			d.step.Op = contract.Uncheck
		}
	}
	if n.Disabled {
		return
	}
	if !r.aim(d, d, "target", g, use) {
		r.drafts = append(r.drafts, d)
		return
	}
	r.hover(d, g)
	r.replace(d)
}

func menuOpen(seen *look) bool {
	return slices.ContainsFunc(seen.Nodes, func(n *ui.Node) bool { return n.Layer == 2 && n.Visible() })
}

// replace adds a step. One that sets a state takes the place of an earlier setting of its control, if nothing was sent since.
func (r *Recorder) replace(d *draft) {
	for i, old := range slices.Backward(r.drafts) {
		if !d.sets() || (!old.sets() && !old.onlyFocuses() && !old.idle()) || len(old.writes) > 0 || old.revealed && !sameChoice(old.node, d.node) {
			break
		}
		if old.node.ID != d.node.ID && sameChoice(old.node, d.node) {
			r.drafts = slices.Delete(r.drafts, i, i+1)
		} else if old.node.ID == d.node.ID {
			if old.sets() {
				d.was, d.corrected, d.more = old.was, true, old.more
			}
			// The screen that it first met shows it as a replay will find it.
			if d.revealed = old.revealed; old.input != nil {
				d.input = old.input
			}
			if c := old.controls["target"]; c != nil && d.controls["target"] != nil && c.Crop != nil {
				d.controls["target"].Crop, d.controls["target"].Point = c.Crop, c.Point
			}
			r.drafts = slices.Delete(r.drafts, i, i+1)
		}
	}
	r.add(d)
}

func (d *draft) sets() bool {
	return slices.Contains([]contract.Op{contract.Fill, contract.Select, contract.Check, contract.Uncheck}, d.step.Op)
}

// hover adds the step that a control needs if it showed only once the pointer was near.
func (r *Recorder) hover(d *draft, g ui.Gesture) {
	rest := r.resting
	if rest == nil || rest.Document != d.before.Document || shows(rest, d.node) || (!d.node.Control && !d.node.Reacts) {
		return
	}
	over := &draft{at: d.at, before: d.before, after: d.before, step: contract.Step{Op: contract.Hover}}
	if row := d.step.Target.Within; row != nil && slices.Contains(g.Row, r.literal(row.Text)) {
		if slices.ContainsFunc(allLines(rest), func(line string) bool { return match.Contains(line, r.literal(row.Text)) }) {
			over.step.Target = row
			r.add(over)
		}
		return
	}
	for _, id := range slices.Backward(g.Hovered) {
		n := d.before.Node(id)
		if n == nil || n == d.node || n.Parent == nil || !shows(rest, n) || (!n.Expanded && (!n.Parent.Contains(d.node) || n.Parent.Size > 600)) {
			continue
		}
		if over.node = n; r.aim(over, over, "target", ui.Gesture{}, match.Clicking) {
			r.add(over)
		}
		return
	}
}

// doubled makes one double click of the last two clicks.
func (r *draftContract) doubled() {
	count := len(r.drafts)
	if count < 2 {
		return
	}
	first, second := r.drafts[count-2], r.drafts[count-1]
	if first.step.Op == contract.Click && second.step.Op == contract.Click && first.node.Box.Overlap(second.node.Box) > 0 {
		first.step.Op, first.writes, first.at = contract.DoubleClick, append(first.writes, second.writes...), second.at
		r.drafts = r.drafts[:count-1]
	}
}

func (r *Recorder) drop(d *draft, g ui.Gesture) {
	last := r.last()
	if last.step.Op == contract.Click && !last.onlyFocuses() && (last.node.ID != d.node.ID || d.node.Seen) && r.aim(d, last, "to", g, match.Anything) {
		last.step.Op, last.at = contract.Drag, g.At
	}
}

func (r *Recorder) key(d *draft, g ui.Gesture) {
	n, key := d.node, g.Key
	plain := !key.Control && !key.Alt && !key.Meta
	switch {
	case key.Name == "Tab" && !key.Alt && !key.Meta:
		return // the next step finds its own control
	case plain && (key.Name == "Enter" || key.Name == " ") && (n.Control || n.Reacts) && (n.Field == "" || (n.Field == ui.ToggleField && key.Name == " ")):
		g.Op = contract.Click
		r.click(d, g)
		return
	case browsers(key):
		return
	}
	if d.step = (contract.Step{Op: contract.Press, Arg: keyName(key)}); d.step.Arg == "" {
		return
	}
	if n.Field != "" {
		r.aim(d, d, "in", g, match.Anything)
	}
	d.revealed = !match.Able(n, match.Filling) || d.step.In == nil
	r.add(d)
}

// browsers reports whether a key is the browser's own. What it does is recorded instead.
func browsers(key contract.Key) bool {
	command := (key.Control || key.Meta) && len(key.Name) == 1 && strings.Contains("lrtwnq0+-=", strings.ToLower(key.Name))
	return command || key.Name == "F5" || key.Name == "F12" || (key.Alt && (key.Name == "ArrowLeft" || key.Name == "ArrowRight"))
}

// keyName spells a key as a contract does, or is empty if it cannot be.
func keyName(key contract.Key) string {
	name := key.Name
	printed := utf8.RuneCountInString(name) == 1 && !key.Control && !key.Alt && !key.Meta
	if name == " " {
		name, printed = "Space", false
	}
	for i, held := range []bool{key.Shift && !printed, key.Meta, key.Alt, key.Control} {
		if held {
			name = []string{"Shift", "Meta", "Alt", "Control"}[i] + "+" + name
		}
	}
	if _, err := contract.ParseKey(name); err != nil {
		return ""
	}
	return name
}

func (r *Recorder) edit(d *draft, g ui.Gesture) {
	n, last, use := d.node, r.last(), match.Filling
	d.step.Op = contract.Fill
	if g.Op == contract.Upload || n.Field == ui.FileField {
		r.upload(d, g)
		return
	}
	switch n.Field {
	case ui.SelectField:
		d.step.Op, use = contract.Select, match.Selecting
	case ui.ToggleField:
		// The click has told of it, unless a key made the change.
		if last.node != nil && (last.node.ID == n.ID || (last.step.Op == contract.Click && g.At.Sub(last.at) < 200*time.Millisecond)) && !last.sets() {
			return
		}
		d.step.Op, use = contract.Check, match.Checking
		if last.node != nil && last.node.ID == n.ID && !last.nameless() {
			d = last
		}
	}
	if d != last {
		if !r.aim(d, d, "target", g, use) {
			r.note("an entry in a field with no name or id was left out; add a step for it, with a `css` target")
			return
		}
		r.replace(d)
	}
	r.set(d, g)
}

// upload is for files that were dropped, or chosen after a click, which is then the upload.
func (r *Recorder) upload(d *draft, g ui.Gesture) {
	last := r.last()
	chosen := g.Op != contract.Upload
	if chosen && last.gesture.Op == contract.Upload && g.At.Sub(last.at) < ownDoing {
		return // the drop was on a file input
	}
	opened := chosen && last.step.Op == contract.Click
	switch d.step.Op = contract.Upload; {
	case opened && last.node.ID != d.node.ID && !last.nameless() && !counted.MatchString(last.step.Target.String()):
		d, last.step.Op = last, contract.Upload
	case r.aim(d, d, "target", g, match.Uploading):
		if opened {
			r.drafts = r.drafts[:len(r.drafts)-1]
		}
		r.add(d)
	case opened && !last.nameless():
		d, last.step.Op = last, contract.Upload
	default:
		r.note("an upload to a control with no name or id was left out; add a step for it, with a `css` target")
		return
	}
	r.set(d, g)
}

// set gives a step what its control now holds.
func (r *draftContract) set(d *draft, g ui.Gesture) {
	d.at = g.At
	switch op := d.step.Op; {
	case op == contract.Check || op == contract.Uncheck:
		if d.step.Op = contract.Uncheck; slices.Equal(g.Values, []string{"true"}) {
			d.step.Op = contract.Check
		}
	case op != contract.Fill && op != contract.Select && op != contract.Upload:
	case len(g.Values) == 0:
		d.step.Values, d.input = nil, nil
	default:
		label := d.inputLabel()
		if d.input == nil {
			d.input = r.newInput(label, "", false)
		}
		d.input.value, d.input.secret = g.Values[0], d.input.secret || g.Secret || d.node.Password
		d.step.Values = []string{d.input.reference()}
		for i, value := range g.Values[1:] {
			if i == len(d.more) {
				d.more = append(d.more, r.newInput(label, "", false))
			}
			d.more[i].value, d.step.Values = value, append(d.step.Values, d.more[i].reference())
		}
	}
}

// inputLabel is what the step's input is named after. What opens a file chooser says what to do, and not what the file is.
func (d *draft) inputLabel() string {
	if d.step.Op == contract.Upload && (d.node.Field != ui.FileField || d.node.Name == "" || counted.MatchString(d.node.Name)) {
		return "file"
	}
	label := d.controls["target"].Name
	if len(d.node.Captions) > 0 && d.node.Field == ui.PickerField {
		return d.node.Captions[0]
	} else if keys := d.node.Keys; len(keys) > 0 && (label == "" || formatHint.MatchString(label)) {
		return keys[len(keys)-1]
	}
	return label
}

var formatHint = regexp.MustCompile(`(?i)^[ymdh]{2,4}([-./: ][ymdhs]{2,4})+$`)
