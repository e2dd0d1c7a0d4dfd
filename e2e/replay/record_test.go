//go:build linux

package replay_test

import (
	"flag"
	"os"
	"strings"
	"testing"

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
		if want := sample(site).contract; made.contract != want {
			t.Errorf("want\n%s", want)
		}
		for _, strategy := range []string{"browser", "naive"} {
			again := club(t)
			made.with(site.URL, again.URL).replay(t, home.With(t), append(otherInputs, "--strategy", strategy)...).Want(t, "")
			again.Want(t, otherDeeds...)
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
