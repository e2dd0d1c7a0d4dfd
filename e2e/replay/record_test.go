//go:build linux

package replay_test

import (
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var keepSample = flag.String("sample", "", "write the club's recording into this folder")

func TestRecording(t *testing.T) {
	d, home := newDesk(t), testkit.NewHome(t)
	t.Run("the club", func(t *testing.T) {
		site := club(t)
		p := d.record(t, site.URL+"/", "--goal", "Change a member's details")
		p.click("tr:nth-child(3) button", "Edit")
		p.fill("#nick", "Skipx")
		p.do("key", "BackSpace")
		p.types("per")
		p.do("key", "Tab")
		p.types("G")
		p.click("label", "Newsletter")
		p.click("#save", "")
		p.reads("Saved")
		made := p.finish()
		site.Want(t, "open Bob", "save Bob|Skipper|Gold|true")
		if kept := made.with(site.URL, sampleOrigin); *keepSample != "" {
			_ = os.WriteFile(*keepSample+"/club.yaml", []byte(kept.contract), 0o644)
			_ = os.WriteFile(*keepSample+"/club.evidence.json", []byte(kept.evidence), 0o644)
		}
		// In the sample, the row is no input.
		want := sample(site).with("within: Bob", `within: "{{row}}"`, "Saved Bob", "Saved {{row}}", "  plan: Gold\n", "  plan: Gold\n  row: Bob\n").contract
		if made.contract != want {
			t.Errorf("want\n%s", want)
		}
		for _, strategy := range []string{"browser", "naive"} {
			again := club(t)
			made.with(site.URL, again.URL).replay(t, home.With(t), append(otherInputs, "--strategy", strategy)...).Want(t, "")
			again.Want(t, otherDeeds...)
		}
	})

	t.Run("a secret, a frame, a tab and a dialog", func(t *testing.T) {
		shop := func() *testkit.Site {
			return testkit.NewSite(t, map[string]string{
				"/": `<form method=post action=/in><label>User <input name=u></label><label>Password <input type=password name=p></label></form>
					<script>onkeydown = (e) => { if (e.key == "Enter") { saw("in", u.value, p.value); sessionStorage.p = p.value; document.forms[0].submit() } }; const [u, p] = document.forms[0]</script>`,
				"/in": `<h1>Orders</h1><button id=echo></button><iframe src=/note></iframe><a href=/order target=_blank>Open order</a>
					<script>echo.textContent = "Forget " + sessionStorage.p</script>`,
				"/note":  `<label>Note <input id=n></label><button onclick="fetch('/_ok', {method: 'POST'}); saw('note', n.value); show('Noted ' + n.value)">Keep</button>`,
				"/order": `<button onclick="if (confirm('Sure?')) { fetch('/_ok', {method: 'POST'}); saw('deleted'); show('The order is deleted') }">Delete</button>`,
			})
		}
		site := shop()
		p := d.record(t, site.URL+"/")
		p.fill("[name=u]", "ann")
		p.fill("[name=p]", "hunter2 & co\n")
		p.fill("#n", "by {{noon}}")
		p.click("button[onclick]", "Keep")
		p.sees(`frames[0].document.body.innerText.includes("Noted")`, nil)
		p.click("a", "Open order")
		p.lookAt("/order")
		p.click("button", "Delete")
		eventually(t, "the dialog is answered", func() bool {
			time.Sleep(4 * moment)
			done := len(site.Saw()) == 3
			if !done {
				p.do("key", "Return")
			}
			return done
		})
		p.reads("is deleted")
		made := p.finish()
		noSecret(t, p.Work, made, "hunter2")
		says(t, made.contract, "ERRAND_INPUT_PASSWORD", "effect: delete", "dialog: accept")

		again, h := shop(), home.With(t)
		o := made.with(site.URL, again.URL).replay(t, h, "--input", "user=bea").Want(t, api.InputNeeded)
		h.Resume(t, o, "--input", "password=another one").Want(t, "")
		again.Want(t, "in bea another one", "note by {{noon}}", "deleted")
	})

	t.Run("a canvas", func(t *testing.T) {
		testkit.Program(t, "tesseract")
		site := club(t, "canvas")
		p := d.record(t, site.URL+"/")
		for _, at := range [][2]float64{{220, 138}, {150, 328}, {80, 502}} {
			p.moveTo(at)
			time.Sleep(4 * moment) // the picture is taken while the person looks
			if p.do("click", "1"); at[0] == 150 {
				p.types("Skipper")
			}
		}
		eventually(t, "it is saved", func() bool { return len(site.Saw()) == 2 })
		made := p.finish()
		says(t, made.contract, `{see: Edit, within: "{{row}}"}`, `see: "Saved {{row}} as {{nickname}}"`)
		again := club(t, "canvas", "reordered rows")
		made.with(site.URL, again.URL).replay(t, home.With(t), "--input", "nickname=Captain").Want(t, "")
		again.Want(t, "open Bob", "save Bob|Captain|Basic|false")
	})

	for name, end := range map[string]func(*person){
		"the window is closed":  func(p *person) { p.do("key", "ctrl+w") },
		"the command is killed": func(p *person) { _ = p.command.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			p := d.record(t, club(t).URL+"/")
			p.click("tr:nth-child(5) button", "Edit")
			p.reads("Nickname")
			end(p)
			eventually(t, "the contract is written", func() bool {
				text, _ := os.ReadFile(p.Work + "/task.yaml")
				return strings.Contains(string(text), "row: Carol\nsteps:\n  - click: {name: Edit, within: \"{{row}}\"}\nsuccess:")
			})
		})
	}

	t.Run("nothing done", func(t *testing.T) {
		p := d.record(t, club(t).URL+"/")
		_ = p.command.Process.Signal(os.Interrupt)
		says(t, string(must(io.ReadAll(p.said))), "nothing was recorded")
		if files := must(os.ReadDir(p.Work)); len(files) > 0 {
			t.Errorf("it left %v", files)
		}
	})
}

// noSecret looks for a secret in all that a recording left.
func noSecret(t *testing.T, folder string, made recording, secret string) {
	t.Helper()
	if strings.Contains(made.contract+made.evidence, secret) {
		t.Errorf("the recording holds %q", secret)
	}
	if files := must(os.ReadDir(folder)); len(files) != 2 {
		t.Errorf("it left %v", files)
	}
}
