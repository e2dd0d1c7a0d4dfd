package goal_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// sends is a form that stays on its page, and is emptied once it is sent.
func sends(button string) string {
	return `<form onsubmit="post(note.value); reset(); return false"><label>Note <input name=note></label><button>` + button + `</button></form>`
}

func TestEffectsAndScope(t *testing.T) {
	story := stories(t)
	story("a confirmation is for the control that was chosen", func(t *testing.T, home *testkit.Home) {
		var w *world
		row := `<tr><td>%[1]s<td><button onclick="post('%[1]s').then(() => show('Received'))">Delete</button>`
		w = newWorld(t, home, "<table>"+fmt.Sprintf(row, "Draft")+fmt.Sprintf(row, "Thesis")+"</table>", func(a ask) answers {
			if len(w.asked()) > 1 {
				return a.do("click", "Thesis")
			}
			return a.do("click", "Draft")
		})
		o := w.run("").Want(t, api.EffectNotAllowed)
		w.Want(t)
		w.home.Resume(t, o).Want(t, api.EffectNotAllowed)
		w.home.Resume(t, o, "--confirm").Want(t, "")
		w.Want(t, "post Draft")
		contains(t, w.home.Errand(t, "report", o.TaskID, "--contract").Stdout, "within: Draft", "effect: delete")
	})
	story("submitting a form is an effect", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, clicks("Save"))
		contains(t, w.run("scope: {effects: [local]}").Want(t, api.EffectNotAllowed).Message, "submit")
		w.Want(t)
	})
	story("Enter has the effect of its form's button", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, sends("Pay now"), func(a ask) answers { return first(a.fill("Note"), a.do("enter", "Note")) })
		contains(t, w.run("inputs: {note: Hello}").Want(t, api.EffectNotAllowed).Message, "pay")
		w.Want(t)
	})
	story("a form is not sent twice, emptied, refilled or by Enter", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, sends("Save"), func(a ask) answers {
			if len(a.State.Recent) == 0 {
				return a.fill("Note")
			}
			return first(a.do("click", "Save"), a.do("enter", "Note"), a.fill("Note"))
		})
		o := w.run("inputs: {note: Hello}").Want(t, api.NoProgress)
		w.home.Resume(t, o, "--budget", "steps=99").Want(t, api.NoProgress)
		w.Want(t, "post Hello")
		contains(t, w.asked()[2].Raw, "already sent")
	})
	story("a form goes again with another value", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, sends("Save"), func(a ask) answers {
			if len(a.State.Recent) == 4 {
				return say("blocked")
			}
			return fillAndSave(a)
		})
		w.helper(func(request string) string {
			return fmt.Sprintf(`{"text": "after %d"}`, strings.Count(request, "Save'"))
		}).run("").Want(t, api.NoProgress)
		w.Want(t, "post after 0", "post after 1")
	})
	story("a click that wrote is not repeated", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<p id=n>0</p><button onclick="post('like'); n.innerText++">Like</button>`, clicks("Like"))
		w.run("").Want(t, api.NoProgress)
		w.Want(t, "post like")
	})
	story("nor is a listed step's submit", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, sends("Save"), clicks("Save"))
		w.run("steps: [{click: Save, effect: submit}, {achieve: Save it, expect: {text: Received}}]").Want(t, api.NoProgress)
		w.Want(t, "post")
	})
	story("an action whose outcome cannot be read stays sent", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, clicks("Save"))
		w.Handle("/post", func(out http.ResponseWriter, _ *http.Request) {
			w.Record("post")
			out.WriteHeader(http.StatusBadGateway)
			w.Page(out, noteForm)
		})
		o := w.run("").Want(t, api.OutcomeUnknown)
		w.home.Resume(t, o).Want(t, api.OutcomeUnknown)
		w.home.Resume(t, o, "--outcome", "done").Want(t, api.NoProgress)
		w.Want(t, "post")
		contains(t, w.asked()[1].Raw, "click button 'Save'")
	})
	story("an interrupted select is not retried", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<label>Size <select onchange="saw('changed'); location.href = '/next'"><option>S<option>XL</select></label>`,
			func(a ask) answers { return first(a.do("select", "XL")) }, "/next", "<p>Received")
		w.run("").Want(t, "")
		w.Want(t, "changed")
	})
	story("a link out of scope", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<a href=$OTHER/post>Partner</a>`, clicks("Partner"))
		w.run("").Want(t, api.OutOfScope)
		w.Want(t)
	})
	story("stop conditions and whenever steps", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<button onclick="saw('accepted'); this.remove()">Accept cookies</button><button onclick="saw('next'); show('Captcha')">Next</button>`, clicks("Next"))
		w.run("stop: [{text: Captcha}]\nwhenever: [{if: {exists: Accept cookies}, click: Accept cookies}]").Want(t, api.StopCondition)
		w.Want(t, "accepted", "next")
		equal(t, "requests", len(w.asked()), 1)
	})
	story("files and addresses only if listed", func(t *testing.T, home *testkit.Home) {
		const page = `<label>Photo <input type=file onchange="saw('file', this.files[0].name); this.disabled = true"></label><a href=/data.csv download>Data</a>`
		w := newWorld(t, home, page, func(a ask) answers {
			if len(a.State.Recent) == 2 {
				return a.do("goto", "/end")
			}
			return first(a.do("upload", "Photo"), a.do("download", "Data"), a.do("goto", "/end"))
		}, "/data.csv", "a,b", "/end", "<p>Received")
		w.home.Write(t, "me.png", "picture")
		const task = "goal: Finish at $URL/end\ninputs: {photo: me.png}\nscope: {read: [.], write: [saved]"
		w.run(task+"}").Want(t, api.NoProgress)
		w.Want(t)
		w.run(task+", actions: [upload, download, goto]}").Want(t, "")
		w.Want(t, "file me.png")
		equal(t, "the index for a click, which is not listed", w.asked()[1].option("click_target", "Data"), "")
		saved, _ := os.ReadFile(filepath.Join(w.home.Work, "saved", "data.csv"))
		equal(t, "the download", string(saved), "a,b")
	})
	story("achieve among listed steps", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<a href=/form>Write</a>`, fillAndSave, "/form", noteForm)
		o := w.run(`inputs: {note: Hello}
steps:
  - {achieve: Sign in, if: {text: Password}, expect: {text: Welcome}}
  - click: Write
  - {achieve: Open the form, expect: {exists: Note}}
  - {achieve: "Save the note {{note}}", id: save, expect: {text: Received}}
  - {read: Received, as: answer}`).Want(t, "")
		equal(t, "steps done", o.StepsDone, 5)
		equal(t, "the goal", w.asked()[0].State.Goal, "Save the note Hello")
		if steps := w.repeat(o); strings.Contains(steps, "achieve") {
			t.Errorf("a goal is left in:\n%s", steps)
		}
		w.Want(t, "post note=Hello", "post note=Hello")
	})
	story("the effect that an achieve step declares", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, clicks("Save"))
		o := w.run("steps: [{achieve: Buy it, effect: pay, expect: {text: Received}}]").Want(t, api.EffectNotAllowed)
		w.Want(t)
		w.home.Resume(t, o, "--confirm").Want(t, "")
		w.Want(t, "post note=")
	})
}

func TestText(t *testing.T) {
	story := stories(t)
	story("quoted words in the goal are not guessed at", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, fillAndSave)
		o := w.run(`goal: Save the note "Hello"`).Want(t, api.InputNeeded)
		contains(t, o.Message, "--input note=")
		equal(t, "actions, the start among them", o.Usage.Actions, 1)
		w.home.Resume(t, o, "--input", "note=Given").Want(t, "")
		w.Want(t, "post note=Given")
	})
	story("a pending input", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, fillAndSave)
		o := w.run("inputs: {remark: {pending: true, purpose: note}}").Want(t, api.InputNeeded)
		w.home.Resume(t, o, "--input", "remark=Later").Want(t, "")
		w.Want(t, "post note=Later")
		equal(t, "requests", len(w.asked()), 2)
	})
	for reply, reason := range map[string]api.Reason{
		`{"text": null}`: api.InputNeeded, `Sure, type Hello`: api.ModelUnavailable, `{"text": "Hello", "more": 1}`: api.ModelUnavailable, `{"text": 7}`: api.ModelUnavailable,
	} {
		story("nothing is typed for "+reply, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, `<input aria-label=Note oninput="saw('typed')">`, fillAndSave)
			o := w.helper(func(string) string { return reply }).run("").Want(t, reason)
			w.Want(t)
			equal(t, "journalled text calls", len(w.events(o, api.EventText)), 1)
		})
	}
	story("text from a model or a page is never expanded", func(t *testing.T, home *testkit.Home) {
		page := `<form onsubmit="saw(note.value); show('Received'); return false"><label>Note <input name=note></label><button>Save {{password}}</button></form>`
		w := newWorld(t, home, page, func(a ask) answers { return first(a.fill("Note"), a.do("click", "Save")) })
		w.repeat(w.helper(func(string) string { return `{"text": "Grüße {{password}} {{{x}}"}` }).run("inputs: {password: {env: TEST_PASSWORD}}").Want(t, ""))
		w.Want(t, "Grüße {{password}} {{{x}}", "Grüße {{password}} {{{x}}")
	})
	story("a secret is used, and never shown", func(t *testing.T, home *testkit.Home) {
		page := `<form method=post action=/post><label>Passphrase <input type=password name=p oninput="show('You typed ' + this.value); document.title = this.value; b.innerText = 'Go ' + this.value"></label>
			<label>Public comment <input name=c></label><button id=b>Go</button></form>`
		w := newWorld(t, home, page, func(a ask) answers {
			if a.State.Controls["field"] != "" {
				return answers{"input": cmp.Or(a.option("input", "secret"), "none")}
			}
			return first(a.fill("Passphrase"), a.fill("Public comment"), a.do("click", "'Go"))
		})
		o := w.helper(func(string) string { return `{"text": "Hi"}` }).run("inputs: {login: {env: TEST_PASSWORD}}").Want(t, "")
		w.Want(t, "post p="+password+"&c=Hi")
		shown := fmt.Sprint(w.asked(), w.written(), o, w.home.Errand(t, "report", o.TaskID, "-o", "-"), w.home.Errand(t, "report", o.TaskID, "--contract"))
		contains(t, shown, "You typed [secret]")
		equal(t, "the secret was shown", strings.Contains(shown, password), false)
		_ = filepath.WalkDir(w.home.Dir, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				stored, _ := os.ReadFile(path)
				equal(t, "the secret is in "+path, bytes.Contains(stored, []byte(password)), false)
			}
			return nil
		})
	})
	story("the helper never writes a password", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<label>Password <input type=password></label>`, func(a ask) answers { return a.fill("Password") })
		w.helper(func(string) string { return `{"text": "guess"}` }).run("").Want(t, api.InputNeeded)
		equal(t, "text calls", len(w.written()), 0)
	})
}

func TestHistoryOutlastsTheService(t *testing.T) {
	w := newWorld(t, testkit.NewHome(t), noteForm, fillAndSave)
	w.Handle("/post", func(out http.ResponseWriter, r *http.Request) {
		w.Record("post")
		http.Redirect(out, r, "/", http.StatusSeeOther)
	})
	o := w.run("inputs: {note: Hello}\nbudget: {model_calls: 2}").Want(t, api.BudgetSpent)
	service, err := os.FindProcess(w.home.Service(t).PID)
	if err = cmp.Or(err, service.Kill()); err != nil {
		t.Fatal(err)
	}
	w.home.Resume(t, o, "--budget", "model_calls=9").Want(t, api.NoProgress)
	w.Want(t, "post")
	contains(t, w.asked()[2].Raw, "click button 'Save'", "already sent")
}
