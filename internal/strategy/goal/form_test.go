package goal_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/model/local/localtest"
	"github.com/errand-gui/errand/internal/testkit"
)

func form(fields string) string { return `<form method=post action=/post>` + fields + `</form>` }

func TestFormsByRule(t *testing.T) {
	story := stories(t)
	story("every kind of field", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<form><input aria-label=Search><button>Go</button></form>`+form(`
			<label>First name <input name=a></label> <label>Name <input name=b></label> <label>Your email address * <input name=c></label>
			<label>Password <input type=password name=d></label> <label>Country <select name=e><option>-<option>Peru</select></label>
			<fieldset><legend>Plan</legend><label><input type=radio name=f value=1> Free</label><label><input type=radio name=f value=2> Pro</label></fieldset>
			<label><input type=checkbox name=g> I accept the terms</label> <button type=reset>Clear</button><button>Join</button>`), nil)
		o := w.run(`inputs: {firstName: Ada, name: Byron, email: a@b.c, password: {env: TEST_PASSWORD}, country: Peru, plan: Pro, terms: yes}`).Want(t, "")
		equal(t, "model calls", o.Usage.ModelCalls, 0)
		w.repeat(o)
		const sent = "post a=Ada&b=Byron&c=a%40b.c&d=" + password + "&e=Peru&f=2&g=on"
		w.Want(t, sent, sent)
	})
	story("a synonym, and the button that the goal names", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, form(`<label>Last name <input name=a></label><label>City <input name=b></label><button name=do value=1>Preview</button><button name=do value=2>Register</button>`), nil)
		w.run("goal: Register me\ninputs: {surname: Byron}").Want(t, "")
		w.Want(t, "post a=Byron&b=&do=2")
	})
	const secret = "password: {env: TEST_PASSWORD}"
	for _, tt := range []struct{ name, page, task, sent string }{
		{"the form that takes most inputs", form(`<input name=news placeholder=Email><button>Join</button>`) +
			form(`<label>Your email <input name=a></label><label>Confirm email <input name=b></label><label>ZIP or postal code <input name=c></label><button>Go</button>`),
			"inputs: {email: x, postcode: 7}", "a=x&b=x&c=7"},
		{"questions answered by yes or no", form(`<table><tr><td>Smoker?<td><input type=radio name=a value=y>Yes <input type=radio name=a value=n>No
			<tr><td>Insured?<td><input type=radio name=b value=y>Yes <input type=radio name=b value=n>No</table><button>Go</button>`),
			"inputs: {smoker: false, insured: yes}", "a=n&b=y"},
		{"a field with hints, and options that say more", form(`<label>City <input name=a list=l></label><datalist id=l><option>Leeds</datalist>
			<fieldset><legend>Shipping method</legend><label><input type=radio name=b value=1>Standard (a week)</label><label><input type=radio name=b value=2>Express (a day)</label></fieldset><button>Go</button>`),
			"inputs: {city: Leeds, shipping: Express}", "a=Leeds&b=2"},
		{"a form of two pages", form(`<div id=one><input name=a placeholder="Username or email"><input name=b type=password placeholder=Password><input name=c type=password placeholder="Once again">
			<button type=button onclick="one.hidden = true; two.hidden = false">Next</button></div><div id=two hidden><label><input type=checkbox name=d value=m>Music</label>
			<label><input type=checkbox name=e>I agree to the terms</label><button>Cancel</button><button>Finish</button></div>`),
			"inputs: {user: ada, " + secret + ", interest: Music, accept_terms: true}", "a=ada&b=" + password + "&c=" + password + "&d=m&e=on"},
		{"a dialog that the goal names, without a form", `<button>Save view</button><button onclick="d.show()">New ticket</button><dialog id=d><label>Summary <input id=s></label>
			<button>Cancel</button><div style="cursor: pointer" onclick="post(s.value).then(() => show('Received'))">Create</div></dialog>`,
			"goal: Open a new ticket\ninputs: {summary: Smoke}", "Smoke"},
	} {
		story(tt.name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, tt.page, nil)
			w.run(tt.task).Want(t, "")
			w.Want(t, "post "+tt.sent)
		})
	}
	story("a file, if uploads are listed", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, form(`<label>CV <input type=file name=a></label><button>Go</button>`), nil)
		w.home.Write(t, "cv.txt", "Baker")
		w.run("inputs: {cv: cv.txt}\nscope: {read: [.]}").Want(t, api.ModelUnavailable)
		w.run("inputs: {cv: cv.txt}\nscope: {read: [.], actions: [goto, click, upload]}").Want(t, "")
		w.Want(t, "post a=cv.txt")
	})
	story("two goals share the inputs", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<form action=/profile><input placeholder=Password type=password><button>Sign in</button></form>`, nil,
			"/profile", form(`<input name=a placeholder=Stadt><input name=b placeholder=Password type=password><button>Speichern</button>`))
		w.run("inputs: {city: Bern, "+secret+"}\nsteps: [{achieve: Sign in, expect: {exists: Stadt}}, {achieve: Save the profile, expect: {text: Received}}]").Want(t, "")
		w.Want(t, "post a=Bern&b=")
	})
	for _, tt := range []struct{ name, fields, task, why string }{
		{"a name inside another wording", `<label>Email address <input></label><button>Save</button>`, "inputs: {address: 1 High St}", "address"},
		{"a checkbox that says the opposite", `<label><input type=checkbox> Send me no newsletter</label><button>Save</button>`, "inputs: {newsletter: true}", "newsletter"},
		{"a yes to another question", `<p>Smoker? <label><input type=radio name=a>Yes</label></p><button>Save</button>`, "inputs: {insured: yes}", "insured"},
		{"a page that may want the input", `<label>Note <input></label><label>Hue <input></label><button>Continue</button>`, "inputs: {note: Hi, paint: red}", "paint"},
		{"two forms", `<input placeholder=Email><button>Join</button></form><form method=post action=/post><input placeholder=Email><button>Leave</button>`, "inputs: {email: x}", "several forms"},
		{"an input without a field", `<label>Note <input name=a></label><button>Save</button>`, "inputs: {note: Hi, colour: red}", "colour"},
		{"two fields for an input", `<label>Home phone <input></label><label>Work phone <input></label><button>Save</button>`, "inputs: {phone: 1}", "phone"},
		{"two buttons", `<label>Note <input></label><button>Keep</button><button>Archive</button>`, "inputs: {note: Hi}", "button"},
		{"a goal that is no form", `<button>Save</button>`, "", "no inputs"},
		{"a goal that forbids", `<label>Note <input></label><button>Save</button>`, "goal: Write the note but do not save\ninputs: {note: Hi}", "forbids"},
	} {
		story("it abstains for "+tt.name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, form(tt.fields), nil)
			contains(t, w.run(tt.task).Want(t, api.ModelUnavailable).Message, tt.why, "errand key set")
			w.Want(t)
		})
	}
	story("effect words stop it", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, form(`<label>Note <input name=a></label><button>Publish</button>`), nil)
		o := w.run("inputs: {note: Hi}").Want(t, api.EffectNotAllowed)
		w.Want(t)
		w.home.Resume(t, o, "--confirm").Want(t, "")
		w.Want(t, "post a=Hi")
	})
}

func TestFormsByTheLocalModel(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a test home be given another cache folder")
	}
	dir, cache := localtest.Dir(t), t.TempDir()
	models := filepath.Join(cache, "errand", "models")
	if err := os.MkdirAll(models, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(dir, filepath.Join(models, filepath.Base(dir))); err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, testkit.NewHome(t).With(t, "XDG_CACHE_HOME="+cache),
		form(`<label>Occupation <input name=a></label><label>Favourite colour <input name=b></label><label>Start date <input name=c></label><button>Save</button>`), nil)
	// With two fields left, likeness is all that speaks for one.
	w.run("inputs: {profession: Baker, preferred_color: Green}", "--chooser", "local").Want(t, api.ModelUnavailable)
	o := w.run("inputs: {profession: Baker, preferred_color: Green, start_date: June}", "--chooser", "local").Want(t, "")
	equal(t, "the model was asked", o.Usage.ModelCalls > 0, true)
	w.Want(t, "post a=Baker&b=Green&c=June")
}
