package mcp

import (
	"path/filepath"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func TestAgentLaunchesOnlyWhatTheConfigAllows(t *testing.T) {
	screen, u := testkit.NewDesktop(t), newUser(t)
	testkit.Program(t, "zenity")
	u.env = append(u.env, screen.Env...)
	h := u.connect()
	task := args{"contract": "{goal: Greet, start: {launch: [zenity, --info, --title=Greeting, --text=Hello]}, steps: [wait: {text: Hello}], success: {title: Greeting}}"}
	h.refusal("run_task", task, "launching", "errand allow program")
	h.refusal("observe", args{"window": "Greeting"}, "there are none")

	u.write(filepath.Join(u.home, "config.yaml"), "programs: [zenity]")
	h.result("run_task", task, "")
	h.wantIn(h.text("observe", args{"window": "Greeting"}), "app://zenity", "button 'OK'")

	u.write(filepath.Join(u.home, "config.yaml"), "")
	h.refusal("observe", args{"window": "Greeting"}, "errand allow program")
	h.refusal("observe", args{"window": "Another"}, "there are none")
}
