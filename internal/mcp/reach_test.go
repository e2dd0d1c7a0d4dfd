package mcp

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/testkit"
)

// errand runs a command as the user does, from a shell.
func (u *user) errand(arguments ...string) {
	u.Helper()
	cmd := exec.Command(testkit.Binary(u.T), arguments...)
	cmd.Dir, cmd.Env = u.folder, u.env
	if said, err := cmd.CombinedOutput(); err != nil {
		u.Fatalf("%v: %v\n%s", arguments, err, said)
	}
}

func (u *user) runs(contract string) {
	u.write(filepath.Join(u.folder, "own.yaml"), contract)
	u.errand("run", "own.yaml")
}

var quotedCommand = regexp.MustCompile("`errand (allow [^`]+)`")

// allows runs the command that a refusal quotes.
func (u *user) allows(refusal string) {
	u.Helper()
	found := quotedCommand.FindStringSubmatch(refusal)
	if found == nil {
		u.Fatalf("no command in %s", refusal)
	}
	u.errand(strings.Fields(found[1])...)
}

func TestAnAgentHasOnlyItsOwnSessions(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	look := func(session string) string {
		return "{goal: Look, session: " + session + ", start: '" + s.url + "/login', steps: [wait: {text: Password}], success: {url: /login}}"
	}
	h.result("run_task", args{"contract": look("mine")}, "")
	h.result("run_task", args{"contract": look("taken")}, "")
	h.runs(look("bank"))
	h.runs(look("taken"))
	for range 2 { // from memory, and then from the files
		h.result("run_task", args{"contract": look("mine")}, "")
		h.refusal("run_task", args{"contract": look("taken")}, "`errand allow session taken`")
		h.refusal("observe", args{"session": "bank"}, "`errand allow session bank`")
		h.errand("stop")
	}
	h.errand("allow", "session", "bank")
	h.result("run_task", args{"contract": look("bank")}, "")
}

func TestAnAgentIsKeptFromTheUsersTasks(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	stopped := func(keys string) args {
		h.write(filepath.Join(h.folder, "own.yaml"), "{goal: Private, "+keys+"start: '"+s.url+"/login', steps: [{click: Nothing, timeout: 100ms}], success: {text: Never}}")
		cmd := exec.Command(testkit.Binary(t), "run", "own.yaml", "--json", "--chooser", "none")
		cmd.Dir, cmd.Env = h.folder, h.env
		said, _ := cmd.Output() // the task stops
		var result api.Result
		h.must(json.Unmarshal(said, &result))
		return args{"task_id": result.TaskID}
	}
	alone, inSession := stopped(""), stopped("session: bank, ")
	for _, tool := range []string{"resume_task", "diagnose_task", "observe", "cancel_task"} {
		h.refusal(tool, alone, "begun from a shell")
		h.refusal(tool, inSession, "`errand allow session bank`")
	}
	if listed := h.text("diagnose_task", args{}); strings.Contains(listed, "Private") {
		t.Errorf("the list has %s", listed)
	}
	h.errand("allow", "session", "bank")
	h.wantIn(h.text("diagnose_task", args{}), "Private")
	h.result("cancel_task", inSession, api.CancelRequested)
}

func TestASecretStaysWhereItWasFirstUsed(t *testing.T) {
	h, first, other := newUser(t).connect(), newSite(t), newSite(t)
	h.result("run_task", args{"contract": first.signIn("ERRAND_INPUT_PASSWORD")}, "")
	h.errand("stop")
	stopped := h.result("run_task", args{"contract": other.signIn("ERRAND_INPUT_PASSWORD")}, api.OutOfScope)
	other.wantPosts()
	h.allows(stopped.Message)
	h.result("resume_task", args{"task_id": stopped.TaskID}, "")
	other.wantPosts(signedIn)
	h.result("run_task", args{"contract": first.signIn("ERRAND_INPUT_PASSWORD")}, "")
}

func TestLongOutputsGoToAFile(t *testing.T) {
	h := newUser(t).connect()
	site := testkit.NewSite(t, map[string]string{"/": "<h1>Orders</h1><table><tr><th>Note" + strings.Repeat("<tr><td>"+strings.Repeat("a long note ", 20), 400) + "</table>"})
	text := h.text("run_task", args{"contract": "{goal: Read, start: '" + site.URL + "', success: {text: Orders}, " +
		"steps: [{read: {role: table}, as: rows}, {read: {role: heading}, as: title}]}"})
	var result api.Result
	var whole struct{ Rows []any }
	h.must(json.Unmarshal([]byte(text), &result))
	data, err := os.ReadFile(result.OutputsCut.File)
	h.must(errors.Join(err, json.Unmarshal(data, &whole)))
	rows, _ := result.Outputs["rows"].([]any)
	if outline.Tokens(text) > api.OutputTokens+300 || len(rows) < 20 || result.Outputs["title"] != "Orders" || len(whole.Rows) != 400 || result.OutputsCut.Items["rows"] != 400 {
		t.Errorf("%d tokens show %d of %d rows, and %+v", outline.Tokens(text), len(rows), len(whole.Rows), result.OutputsCut)
	}
}
