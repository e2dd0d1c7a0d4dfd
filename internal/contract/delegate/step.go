package delegate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

// A delegateOp is one of that project's operations.
type delegateOp struct {
	op            contract.Op
	target, input bool
	// instead is what to do about one that has no op.
	instead string
}

var delegateOps = map[string]delegateOp{
	"read": {op: contract.Wait, target: true}, "wait": {op: contract.Wait, target: true}, "copy": {op: contract.Read, target: true},
	"click": {op: contract.Click, target: true}, "double_click": {op: contract.DoubleClick, target: true}, "context_click": {op: contract.RightClick, target: true},
	"hover": {op: contract.Hover, target: true}, "check": {op: contract.Check, target: true}, "uncheck": {op: contract.Uncheck, target: true},
	"scroll": {op: contract.Scroll, target: true}, "drag": {op: contract.Drag, target: true},

	"fill": {op: contract.Fill, target: true, input: true}, "paste": {op: contract.Fill, target: true, input: true}, "range": {op: contract.Fill, target: true, input: true},
	"select": {op: contract.Select, target: true, input: true}, "key": {op: contract.Press, target: true, input: true},
	"upload": {op: contract.Upload, target: true, input: true}, "download": {op: contract.Download, target: true, input: true},

	"navigate": {op: contract.Goto, input: true}, "new_tab": {op: contract.NewTab, input: true}, "switch_tab": {op: contract.SwitchTab, input: true},
	"screenshot": {op: contract.Screenshot, input: true}, "export": {op: contract.Export, input: true}, "logs": {op: contract.Logs, input: true},

	"back": {op: contract.Back}, "forward": {op: contract.Forward}, "reload": {op: contract.Reload}, "close_tab": {op: contract.CloseTab},
	"viewport_set": {op: contract.Viewport}, "viewport_reset": {op: contract.Viewport},
	// The step before answers the dialog, so these only check their `after`.
	"dialog_accept": {op: contract.Wait}, "dialog_dismiss": {op: contract.Wait},

	"mark_deliverable": {instead: "remove it; an edited tab in your own browser stays open"},
	"mark_handoff":     {instead: "remove it; an edited tab in your own browser stays open"},
	"assets":           {instead: "use `download` for each file"},
	"clipboard_read":   {instead: "use `copy` on the control"},
	"clipboard_write":  {instead: "use `fill` or `paste` on the field"},
}

var (
	delegateID   = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,48}$`)
	delegateKeys = strings.Fields("Tab Escape Enter Space Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight Control+A")
)

func (m *importer) step(v source.Value) {
	o := readRecord(m.r, v, `id! intent! op! after! surface target destination input_ref output_ref effect optional_if max_candidates
		browser_options planned_fingerprint planned_guard`)
	s := contract.Step{ID: o.text("id", 1, 48), Intent: o.text("intent", 1, 300), Effect: contract.Effect(o.word("effect", "none", effectWords()...))}
	switch {
	case s.ID == "":
	case !delegateID.MatchString(s.ID):
		o.fail("id", "use only ASCII letters, digits, _ and -")
	default:
		m.r.StepID(o.fields["id"])
		m.stepIDs = append(m.stepIDs, s.ID)
	}
	m.switchTo(m.surfaceOf(o), s.ID)
	o.integer("max_candidates", 12, 2, 24)
	for _, key := range []string{"planned_fingerprint", "planned_guard"} {
		if o.has(key) {
			o.lacks(key, "`"+key+"`", "remove it")
		}
	}
	if o.has("optional_if") {
		s.If = []contract.Condition{{Not: new(m.predicateHere(o.fields["optional_if"]))}}
	}
	name := o.word("op", "", slices.Sorted(maps.Keys(delegateOps))...)
	if spec := delegateOps[name]; spec.instead != "" {
		o.lacks("op", "the operation `"+name+"`", spec.instead)
	} else if name != "" && m.c.Desktop != nil && !slices.Contains(desktopOps, name) {
		o.fail("op", "`%s` does not work in a `windows` target; use %s", name, suggest.Choices(desktopOps))
	} else if name != "" {
		m.operation(&s, o, name)
	}
	for _, item := range o.list("after", 1, 8) {
		s.Expect = append(s.Expect, m.predicateHere(item))
	}
	if strings.HasPrefix(name, "dialog_") {
		m.answerDialog(&s, o, name == "dialog_accept")
	}
	switch s.Op {
	case contract.Wait, contract.Read, contract.Scroll, contract.SwitchTab:
		s.Effect = contract.None // these change nothing, so they need no authorization
	default:
		s.Allow = m.permits(s.ID, s.Effect)
	}
	if name == "copy" {
		// A step's expect cannot use what the step itself reads.
		check := contract.Step{Op: contract.Wait, ID: s.ID + contract.AfterSuffix, If: s.If, Until: s.Expect}
		s.Expect = nil
		m.allowAction(contract.Wait)
		m.c.Steps = append(m.c.Steps, s)
		s = check
	}
	m.c.Steps = append(m.c.Steps, s)
}

// answerDialog has the step before answer, as a page can do nothing else while its dialog is open.
// That step's own `after` cannot be seen until then, and this one's takes its place.
func (m *importer) answerDialog(s *contract.Step, o record, accept bool) {
	s.Until, s.Expect = s.Expect, nil
	opener := &contract.Step{Op: contract.Wait}
	if len(m.c.Steps) > 0 {
		opener = &m.c.Steps[len(m.c.Steps)-1]
	}
	switch {
	case opener.Op == contract.Wait || opener.Op == contract.Read || s.If != nil:
		o.lacks("op", "a dialog's answer that is optional, or does not follow the step that opens it,", "put it right after that step, without `optional_if`")
	case opener.Effect.BeyondLocal() && s.Effect.BeyondLocal() && opener.Effect != s.Effect:
		o.lacks("effect", "a dialog with another effect than the step that opens it", "give both the same")
	}
	opener.Dialog, opener.Expect = &contract.Dialog{Accept: accept}, s.Until
	if !accept && !s.Effect.BeyondLocal() {
		return
	}
	// The two are now one step, which needs the leave of each.
	permits := m.permits(s.ID, s.Effect)
	if opener.Effect.BeyondLocal() && opener.Allow == nil {
		permits = nil
	}
	for i := range permits {
		if len(opener.Allow) > 0 {
			permits[i].Name = opener.Allow[0].Name
		} else if control := cmp.Or(opener.Target, opener.In); control != nil {
			permits[i].Name = control.Name
		}
	}
	if opener.Allow = permits; s.Effect.BeyondLocal() {
		opener.Effect = s.Effect
	}
}

// operation fills in what the step does, and to what.
func (m *importer) operation(s *contract.Step, o record, name string) {
	spec := delegateOps[name]
	s.Op = spec.op
	if m.actions != nil && !slices.Contains(m.actions, name) {
		o.fail("op", "`%s` is out of scope; add it to scope.actions", name)
	}
	options := o.child("browser_options", `scroll_x scroll_y full_page export_format asset_kinds expected_download_name
		download_directory upload_refs allow_close_existing viewport_width viewport_height`)
	for _, only := range []struct{ key, op string }{{"destination", "drag"}, {"output_ref", "copy"}} {
		if name == only.op {
			o.need(only.key, "`"+name+"` needs it")
		} else if o.has(only.key) {
			o.fail(only.key, "only `%s` has `%s`; remove it", only.op, only.key)
		}
	}
	if o.has("target") || spec.target && o.need("target", "`"+name+"` needs a control") {
		target, semantic := m.query(o.fields["target"])
		// A choice by meaning is never trusted with an effect.
		if semantic && !s.Effect.BeyondLocal() {
			target.Otherwise = m.literal(s.Intent)
		}
		if spec.target {
			s.Target = target
		}
	}
	if spec.input {
		o.need("input_ref", "`"+name+"` needs an input")
	}
	m.argument(s, o, name)
	m.options(s, options, name)
}

func (m *importer) argument(s *contract.Step, o record, name string) {
	from := o.fields["input_ref"]
	var d declared
	switch s.Op {
	case contract.Upload:
		ref, _ := m.pathInput(from, contract.UseRead)
		s.Values = []string{ref}
	case contract.Download:
		s.Path, _ = m.pathInput(from, contract.UseWrite)
	case contract.Screenshot, contract.Logs, contract.Export:
		s.Arg, _ = m.pathInput(from, contract.UseWrite)
	case contract.Fill, contract.Select:
		ref, _ := m.input(from)
		s.Values = []string{ref}
	case contract.Press:
		if s.Arg, d = m.input(from); d.known() && !slices.Contains(delegateKeys, d.text) {
			m.r.Fail(d.at, "not a key for `key`; use %s", suggest.Choices(delegateKeys))
		}
		s.In, s.Target = s.Target, nil
	case contract.Goto, contract.NewTab:
		if s.Arg, d = m.input(from); d.known() {
			m.address(d.at, d.text, contract.UseURL)
		} else if d.at.Node != nil {
			m.r.Fail(from, "`%s` needs its URL in the contract; give the input a value", name)
		}
	case contract.SwitchTab:
		s.Arg, _ = m.input(from)
		s.Expect = []contract.Condition{{URL: new(s.Arg), Exact: true}}
	default:
		m.input(from)
	}
	switch {
	case name == "drag" && o.has("destination"):
		var semantic bool
		if s.To, semantic = m.query(o.fields["destination"]); semantic {
			o.fail("destination", "a destination is never semantic; remove `semantic`")
		}
	case name == "copy" && o.has("output_ref"):
		if s.As = o.text("output_ref", 1, 200); s.As != "" && !m.declared[s.As].captured {
			o.fail("output_ref", "it must name an input that has `\"captured\": true`")
		}
		m.copied[s.As] = true
	case s.Op == contract.Wait && s.Target != nil && s.Target.Otherwise != "":
		// No condition uses a model, but a read may.
		s.Op, s.As = contract.Read, "found."+s.ID
		if _, taken := m.declared[s.As]; taken {
			o.fail("id", "errand needs the name `%s` for this step; rename that input", s.As)
		}
		m.allowAction(contract.Read)
	case s.Op == contract.Wait && s.Target != nil:
		s.Until, s.Target = []contract.Condition{{Count: new(1), In: s.Target}}, nil
	}
}

var exportEndings = map[string][]string{"page": {".pdf", ".md", ".html"}, "dom_snapshot": {".html"}, "pdf": {".pdf"}, "md": {".md"}}

// options checks all of a step's browser_options, and applies those of its operation.
func (m *importer) options(s *contract.Step, o record, name string) {
	x, y := o.integer("scroll_x", 0, -4000, 4000), o.integer("scroll_y", 400, -4000, 4000)
	width, height := o.integer("viewport_width", 0, 400, 3840), o.integer("viewport_height", 0, 300, 2160)
	fullPage, closeExisting := o.flag("full_page"), o.flag("allow_close_existing")
	format := o.word("export_format", "page", strings.Fields("page dom_snapshot pdf md xlsx csv docx pptx youtube_transcript")...)
	o.text("expected_download_name", 0, 240)
	o.text("download_directory", 0, 32000)
	for _, item := range o.list("asset_kinds", 0, 4) {
		strictWord(m.r, item, []string{"font", "image", "stylesheet", "video"})
	}
	for _, item := range o.list("upload_refs", 0, 19) {
		if name != "upload" {
			m.r.Fail(item, "only `upload` has `upload_refs`; remove it")
			break
		}
		ref, _ := m.pathInput(item, contract.UseRead)
		s.Values = append(s.Values, ref)
	}
	switch {
	case name == "scroll" && m.c.Desktop != nil:
		s.In, s.Target, s.Arg = s.Target, nil, "down"
	case name == "scroll" && (x != 0 || y == 0):
		o.lacks("scroll_x", "scrolling sideways, or by nothing,", "give only a `scroll_y`")
	case name == "scroll":
		if s.In, s.Target, s.Arg, s.By = s.Target, nil, "down", y; y < 0 {
			s.Arg, s.By = "up", -y
		}
	case name == "screenshot" && fullPage:
		o.lacks("full_page", "`full_page`", "remove it, or export a PDF")
	case name == "close_tab" && closeExisting:
		o.lacks("allow_close_existing", "`allow_close_existing`", "errand closes only the tabs that it opened")
	case name == "export" && format != "" && exportEndings[format] == nil:
		o.lacks("export_format", "the format `"+format+"`", "use page, dom_snapshot, pdf or md")
	case name == "export" && format != "":
		if d := m.declared[strings.Trim(s.Arg, "{}")]; d.known() && !slices.Contains(exportEndings[format], strings.ToLower(path.Ext(d.text))) {
			m.r.Fail(d.at, "the path's ending picks the format in errand; end it in %s", suggest.Choices(exportEndings[format]))
		}
	case name == "viewport_set" && (!o.has("viewport_width") || !o.has("viewport_height")):
		m.r.Fail(o.at, "`viewport_set` needs both `viewport_width` and `viewport_height` here")
	case name == "viewport_set":
		s.Arg = fmt.Sprintf("%dx%d", width, height)
	case name == "viewport_reset" && m.c.Browser.Attach:
		m.r.Fail(o.at, "`viewport_reset` in your own browser has no counterpart in errand yet; use `viewport_set`")
	case name == "viewport_reset":
		s.Arg = m.viewport
	}
}
