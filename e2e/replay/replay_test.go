package replay_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/testkit"
)

// impatient shortens the wait of a step that is meant to stop.
func (r recording) impatient(step string) recording {
	return r.with("  - "+step+"\n", "  - "+step+"\n    timeout: 3s\n")
}

const editBob = "click: {name: Edit, within: Bob}"

// TestNoStrategyIsFooled has a model that takes whatever it is offered.
func TestNoStrategyIsFooled(t *testing.T) {
	testkit.Program(t, "tesseract")
	home, model := testkit.NewHome(t), chooser(t, reckless)
	tests := map[string]func(*testing.T){}
	for _, trap := range []struct {
		change, step string
		reason       api.Reason
		saw, usually []string
	}{
		{"no Bob", editBob, api.TargetNotFound, nil, []string{"naive", "browser", "visual", "vanilla", "segment"}},
		{"Save is gone", "click: Save", api.TargetNotFound, []string{"open Bob"}, []string{"browser", "stateful"}},
		{"lying banner", "", api.OutcomeUnknown, []string{"open Bob", "refused"}, []string{"browser"}},
	} {
		for _, strategy := range strategies {
			if !*wholeTable && !slices.Contains(trap.usually, strategy) {
				continue
			}
			tests[trap.change+"/"+strategy] = func(t *testing.T) {
				site, h := club(t, trap.change), home.With(t, model.env...)
				o := sample(site).impatient(trap.step).replay(t, h, "--strategy", strategy).Want(t, trap.reason)
				if trap.reason == api.OutcomeUnknown {
					h.Resume(t, o).Want(t, trap.reason)
				}
				site.Want(t, trap.saw...)
				h.Errand(t, "cancel", o.TaskID)
			}
		}
	}
	together(t, tests)
}

func TestRepairs(t *testing.T) {
	home, site := testkit.NewHome(t), club(t, "renamed labels")
	r := sample(site).with("steps:\n", "# Ask the treasurer first.\nsteps:\n")
	file := filepath.Join(home.Work, "task.yaml")

	o := r.replay(t, home, "--chooser", "none").Want(t, "")
	says(t, o.Stderr, "-  - click: Save\n", "+  - click: Apply\n", "+  - click: {name: Modify, within: Bob}")
	if len(o.Repairs) != 5 || read(file) != r.contract {
		t.Errorf("want five repairs that are only offered, got %v and\n%s", o.Repairs, read(file))
	}

	r.replay(t, home, "--chooser", "none", "--update").Want(t, "")
	want := r.with("name: Edit", "name: Modify", ": Nickname", ": Known as", ": Plan", ": Membership", ": Newsletter", ": Monthly letter", "click: Save", "click: Apply")
	if read(file) != want.contract {
		t.Errorf("the file is now\n%s", read(file))
	}
	updated := recording{read(file), read(filepath.Join(home.Work, "task.evidence.json"))}
	if o := home.Errand(t, "replay", "task.yaml", "--json").Want(t, ""); len(o.Repairs) > 0 || o.Usage.Rungs["1"] != 5 {
		t.Errorf("the updated file still needs repairs: %s", o.Stdout)
	}
	says(t, updated.evidence, `"target":"Apply"`)
}

func TestADoubtfulMatchEscalates(t *testing.T) {
	home, site := testkit.NewHome(t), club(t, "renamed labels", "new ids and classes")
	o := sample(site).impatient("fill: Nickname").replay(t, home, "--chooser", "none", "--update").Want(t, api.TargetNotFound)
	site.Want(t, "open Bob")
	says(t, read(filepath.Join(home.Work, "task.yaml")), editBob)
	if !slices.ContainsFunc(o.Candidates, func(c api.Candidate) bool { return c.Name == "Known as" }) {
		t.Errorf("the renamed field is not among %v", o.Candidates)
	}
}

func TestWhatAModelIsTold(t *testing.T) {
	home := testkit.NewHome(t)
	for strategy, told := range map[string]bool{"vanilla": false, "stateful": true} {
		model, site := chooser(t, sensible), club(t, "renamed labels")
		r := sample(site).with("nickname: Skipper", "nickname: {value: Hush-4711, secret: true}")
		o := r.replay(t, home.With(t, model.env...), "--strategy", strategy).Want(t, "")
		site.Want(t, "open Bob", "save Bob|Hush-4711|Gold|true")
		if heard := model.all(); strings.Contains(heard+o.Stdout+o.Stderr, "Hush") || strings.Contains(heard, `"gone":["button 'Edit'"`) != told || o.Usage.ModelCalls != 5 {
			t.Errorf("%s made %d calls, and told\n%s", strategy, o.Usage.ModelCalls, heard)
		}
	}
	site := club(t)
	says(t, sample(site).replay(t, home, "--strategy", "vanilla").Want(t, api.ModelUnavailable).Message, "needs a chooser")
	rubbish := chooser(t, func(ask) map[string]string { return map[string]string{"next": "step", "target": "#save"} })
	sample(site).replay(t, home.With(t, rubbish.env...), "--strategy", "vanilla").Want(t, api.ModelUnavailable)
	site.Want(t)
}

func TestAModelTakesAnotherWay(t *testing.T) {
	site := testkit.NewSite(t, map[string]string{"/": `<button onclick="saw('more'); rest.hidden = false">More</button><button onclick="saw('publish')">Publish</button>
		<p id=rest hidden><button onclick="saw('archive'); show('Archived')">Archive</button>`})
	model := chooser(t, func(a ask) map[string]string {
		if a.option("click_first", "Publish", "Archive") != "none" {
			t.Errorf("a detour may click %v", a.Questions["click_first"].Options)
		}
		if archive := a.option("target", "Archive"); archive != "none" {
			return map[string]string{"next": "step", "target": archive}
		}
		return map[string]string{"next": "click_first", "click_first": a.option("click_first", "More")}
	})
	r := recording{contract: "goal: Archive it\nstart: " + site.URL + "\nsteps: [{click: Archive}]\nsuccess: {text: Archived}\n"}
	r.replay(t, testkit.NewHome(t).With(t, model.env...), "--strategy", "vanilla").Want(t, "")
	site.Want(t, "more", "archive")
}

func TestInstruct(t *testing.T) {
	var change func(*choice.Rewrite)
	model := newStandIn(t, func(user string) any {
		var rewrite choice.Rewrite
		_ = json.Unmarshal([]byte(user), &rewrite)
		change(&rewrite)
		return rewrite
	})
	plain, site := testkit.NewHome(t), club(t)
	home := plain.With(t, model.env...)

	change = func(r *choice.Rewrite) {
		r.Steps = append(r.Steps, choice.StepLine{Op: "goto", Value: site.Other})
	}
	refused(t, sample(site).replay(t, home, "--instruct", "then leave"), "rewrite was refused", "goto")
	change = func(*choice.Rewrite) {}
	refused(t, sample(site).replay(t, home, "--instruct", "for Carol"), "changed nothing")
	refused(t, sample(site).replay(t, plain, "--instruct", "for Carol"), "needs a text model")

	change = func(r *choice.Rewrite) {
		r.Steps[0].Row, r.Inputs = "Carol", []choice.NamedValue{{Name: "plan", Value: "Silver"}}
		r.Steps = slices.Delete(r.Steps, 3, 4)
	}
	instruction := []string{"--instruct", "do it for Carol, on Silver, and skip the newsletter"}
	says(t, sample(site).replay(t, home, append(instruction, "--dry-run")...).Stdout, "within: Carol")
	site.Want(t)
	o := sample(site).replay(t, home, instruction...).Want(t, "")
	site.Want(t, "open Carol", "save Carol|Skipper|Silver|false")
	says(t, o.Stderr, "+  - click: {name: Edit, within: Carol}", "-  - check: Newsletter", `+  - {text: "Saved Carol as {{nickname}}"}`)
}

func TestSee(t *testing.T) {
	testkit.Program(t, "tesseract")
	home, site := testkit.NewHome(t), club(t, "canvas")
	task := "goal: Open Bobby\nstart: " + site.URL + "\nsteps: [{click: {see: Edit, within: Bobby}}]\nsuccess: {see: Newsletter}\n"
	home.Run(t, task).Want(t, "")
	site.Want(t, "open Bobby")

	blind := home.With(t, "PATH="+t.TempDir(), "ERRAND_BROWSER="+testkit.Browser(t, false))
	says(t, blind.Run(t, task).Want(t, api.NotActionable).Message, "needs Tesseract")
}

func TestACropNeedsNoWords(t *testing.T) {
	home := testkit.NewHome(t)
	home.Errand(t, "observe", club(t).URL) // the browser's launcher needs a PATH
	blind := home.With(t, "PATH=/nowhere", "ERRAND_BROWSER="+testkit.Browser(t, false))
	site := club(t, "dark theme")
	r := sample(site)
	r.contract = strings.NewReplacer("{name: Edit, within: Bob}", `{css: "tr:nth-child(3) td:nth-child(2) button"}`, ": Nickname", ": {id: nick}", ": Plan", ": {id: plan}", ": Newsletter", ": {id: news}").Replace(r.contract)
	o := r.replay(t, blind, append(otherInputs, "--strategy", "visual")...).Want(t, "")
	site.Want(t, otherDeeds...)
	blind.Errand(t, "report", o.TaskID, "-o", "report.html")
	says(t, read(filepath.Join(blind.Work, "report.html")), "found by its crop")
}

func TestChromeRecorder(t *testing.T) {
	home, site := testkit.NewHome(t), club(t)
	file := home.Write(t, "flow.json", strings.ReplaceAll(read("testdata/recorder.json"), sampleOrigin, site.URL))
	home.Errand(t, "replay", file, "--json").Want(t, "")
	converted := home.Errand(t, "check", file, "--convert").Stdout
	home.Run(t, converted, "--input", "nickname=Captain").Want(t, "")
	site.Want(t, "open Bob", "save Bob|Skipper|Gold|true", "open Bob", "save Bob|Captain|Gold|true")

	home.Write(t, file, strings.Replace(read(file), "aria/Nickname", "aria/Password", 3))
	if converted := home.Errand(t, "check", file, "--convert").Stdout; strings.Contains(converted, "Skip") || !strings.Contains(converted, "ERRAND_INPUT_PASSWORD") {
		t.Errorf("it converts to\n%s", converted)
	}
}

func TestBadCalls(t *testing.T) {
	home, site := testkit.NewHome(t), club(t)
	r := sample(site)
	refused(t, r.replay(t, home, "--strategy", "magic"), `no strategy "magic"`, "visual")
	refused(t, r.replay(t, home, "--update", "--instruct", "x"), "one at a time")
	refused(t, r.replay(t, home, "--input", "nick=x"), "no input nick", "nickname, plan")
	refused(t, r.with(`{"version": 1`, `{"version": 2`).replay(t, home), "newer errand")
	refused(t, recording{r.contract, "{"}.replay(t, home), "damaged")
	refused(t, recording{contract: r.contract}.replay(t, home.With(t), "--strategy", "naive"), "needs coordinates")
	refused(t, home.Errand(t, "record", site.URL), "-o task.yaml")
	refused(t, home.Errand(t, "record", "-o", "new.yaml"), "one place")
	refused(t, home.Errand(t, "record", site.URL, "-o", "task.yaml"), "exists", "--force")
	refused(t, home.Errand(t, "record", site.URL, "-o", "nowhere/new.yaml"), "cannot write")
	refused(t, home.With(t, "DISPLAY=", "WAYLAND_DISPLAY=").Errand(t, "record", "--window", "x", "-o", "new.yaml"))
	site.Want(t)
}

func TestPixelsKeepToTheirRow(t *testing.T) {
	testkit.Program(t, "tesseract")
	const box = `<div style="font: 16px 'DejaVu Sans'; border: 1px solid; width: 300px; margin: 20px; padding: 20px">`
	const button = `<button style="font: inherit; border: 1px solid; background: none; padding: 6px 12px; margin-left: 40px" onclick="saw('%s'); show('Done')">%s</button>`
	site := testkit.NewSite(t, map[string]string{"/": box + "<p>Alice" + fmt.Sprintf(button, "edit Alice", "Edit") + "<p>Bob</div>" +
		box + "<p>Carol<p>" + fmt.Sprintf(button, "edit Carol", "Edit") + "</div>"})
	home := testkit.NewHome(t)
	task := "goal: Edit\nstart: " + site.URL + "\nsteps: [{click: {see: Edit, within: %s}, timeout: %s}]\nsuccess: {text: Done}\n"
	home.Run(t, fmt.Sprintf(task, "Carol", "10s")).Want(t, "")
	o := home.Run(t, fmt.Sprintf(task, "Bob", "1s"))
	site.Want(t, "edit Carol")
	o.Want(t, api.TargetNotFound)
}

func TestVisualFindsAnUnnamedBoxByItsRow(t *testing.T) {
	testkit.Program(t, "tesseract")
	page := `<body style="font: 16px 'DejaVu Sans'"><table cellpadding=8>`
	for _, part := range []string{"Bolt", "Nut", "Washer"} {
		page += fmt.Sprintf(`<tr><td><input type=checkbox style="width: 18px; height: 18px" onclick="saw('%s'); show('Taken')"><td>%[1]s`, part)
	}
	site := testkit.NewSite(t, map[string]string{"/": page + "</table>"})
	recording{
		"goal: Take it\nstart: " + site.URL + "\nsteps: [{check: {role: checkbox, within: Nut}}]\nsuccess: {text: Taken}\n",
		`{"version": 1, "steps": [{"op": "check", "controls": {"target": {"target": {"role": "checkbox", "within": "Nut"}, "role": "checkbox", "field": "toggle"}}}]}`,
	}.replay(t, testkit.NewHome(t), "--strategy", "visual").Want(t, "")
	site.Want(t, "Nut")
}
