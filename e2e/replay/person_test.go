//go:build linux

package replay_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/testkit"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never: %s", what)
		}
	}
}

// launch starts a program that ends, with its helpers, when the test does.
func launch(t *testing.T, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

// A desk is a screen with a real mouse and keyboard, and an errand that opens its windows there.
type desk struct {
	*testkit.Home
	// profile names the file in which the browser's launcher leaves the path of its profile.
	profile string
}

func newDesk(t *testing.T) *desk {
	testkit.Program(t, "xdotool")
	screen := exec.Command(testkit.Program(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1320x900x24", "-nolisten", "tcp", "-noreset")
	said := must(screen.StdoutPipe())
	launch(t, screen)
	d := &desk{profile: filepath.Join(t.TempDir(), "profile")}
	// The person's eyes are a second connection to the browser, which only asks where things are.
	launcher := filepath.Join(t.TempDir(), "chromium")
	script := fmt.Sprintf("#!/bin/sh\nfor a; do case $a in --user-data-dir=*) printf %%s \"${a#*=}\" >%q;; esac; done\nexec %q --remote-debugging-port=0 \"$@\"\n", d.profile, testkit.Browser(t, true))
	if err := os.WriteFile(launcher, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	env := []string{"DISPLAY=:" + strings.TrimSpace(must(bufio.NewReader(said).ReadString('\n'))), "WAYLAND_DISPLAY=", "HOME=" + t.TempDir(), "XDG_CONFIG_HOME=" + t.TempDir()}
	d.Home = testkit.NewHome(t).With(t, append(env, "ERRAND_BROWSER="+launcher)...)
	return d
}

// A person does a task by mouse and keyboard while errand records it.
type person struct {
	*desk
	t       *testing.T
	command *exec.Cmd
	keys    io.Writer
	said    *bufio.Reader
	out     bytes.Buffer
	eyes    *cdp.Conn
	// corner is where the page begins on the screen.
	corner *[2]float64
}

// record returns once errand says that it is recording.
func (d *desk) record(t *testing.T, args ...string) *person {
	p := &person{desk: d, t: t}
	p.Home = d.With(t)
	p.command = p.Command(append([]string{"record", "-o", "task.yaml"}, args...)...)
	p.keys, p.said, p.command.Stdout = must(p.command.StdinPipe()), bufio.NewReader(must(p.command.StderrPipe())), &p.out
	launch(t, p.command)
	if line, _ := p.said.ReadString('\n'); !strings.HasPrefix(line, "Recording") {
		t.Fatalf("record said %q", line)
	}
	return p
}

// finish presses Enter in the terminal, and returns what was written.
func (p *person) finish() recording {
	p.t.Helper()
	_, _ = io.WriteString(p.keys, "\n")
	return p.written()
}

func (p *person) written() recording {
	p.t.Helper()
	steps, _ := io.ReadAll(p.said)
	if err := p.command.Wait(); err != nil {
		p.t.Fatalf("record ended with %v: %s%s", err, steps, &p.out)
	}
	r := recording{read(filepath.Join(p.Work, "task.yaml")), read(filepath.Join(p.Work, "task.evidence.json"))}
	p.t.Logf("%s%s%s", steps, &p.out, r.contract)
	return r
}

func (p *person) xdotool(words ...string) (string, error) {
	cmd := exec.Command("xdotool", words...)
	cmd.Env = p.Env
	said, err := cmd.CombinedOutput()
	return string(said), err
}

func (p *person) do(words ...string) {
	p.t.Helper()
	if said, err := p.xdotool(words...); err != nil {
		p.t.Fatalf("xdotool %v: %v: %s", words, err, said)
	}
}

// lookAt turns the person's eyes to the tab with that text in its address.
func (p *person) lookAt(address string) {
	p.t.Helper()
	eventually(p.t, "a tab shows "+address, func() bool {
		port, _, _ := strings.Cut(read(filepath.Join(read(p.profile), "DevToolsActivePort")), "\n")
		reply, err := http.Get("http://127.0.0.1:" + port + "/json")
		if err != nil {
			return false
		}
		defer reply.Body.Close()
		var tabs []struct{ Type, URL, WebSocketDebuggerURL string }
		_ = json.NewDecoder(reply.Body).Decode(&tabs)
		for _, tab := range tabs {
			if tab.Type == "page" && strings.Contains(tab.URL, address) {
				p.eyes, p.corner = cdp.New(must(cdp.Dial(p.t.Context(), tab.WebSocketDebuggerURL))), nil
				p.t.Cleanup(p.eyes.Close)
				return true
			}
		}
		return false
	})
}

// sees waits until an expression is neither null nor false, and returns it.
func (p *person) sees(expression string, into any) {
	p.t.Helper()
	if p.eyes == nil {
		p.lookAt("http")
	}
	eventually(p.t, "the page has "+expression, func() bool {
		ctx, cancel := context.WithTimeout(p.t.Context(), 10*time.Second)
		defer cancel()
		var reply struct {
			Result struct{ Value json.RawMessage }
		}
		err := p.eyes.Do(ctx, "", "Runtime.evaluate", cdp.Params{"expression": "document.readyState == 'complete' && (" + expression + ")", "returnByValue": true}, &reply)
		value := string(reply.Result.Value)
		return err == nil && value != "" && value != "null" && value != "false" && (into == nil || json.Unmarshal(reply.Result.Value, into) == nil)
	})
}

func (p *person) reads(text string) {
	p.t.Helper()
	p.sees(fmt.Sprintf("document.body.innerText.includes(%q)", text), nil)
}

// moment is the least that a person takes between two actions.
const moment = 250 * time.Millisecond

// moveTo points at a place of the page.
func (p *person) moveTo(at [2]float64) {
	p.t.Helper()
	if p.corner == nil {
		p.sees(`(addEventListener("pointermove", (e) => window._corner = [e.screenX - e.clientX, e.screenY - e.clientY], true), true)`, nil)
		for x := 900; p.corner == nil && x < 1200; x++ { // a new window takes no input at first
			p.do("mousemove", strconv.Itoa(x), "700", "sleep", "0.1")
			var found struct{ Corner *[2]float64 }
			p.sees("({Corner: window._corner})", &found)
			p.corner = found.Corner
		}
	}
	p.do("mousemove", fmt.Sprint(int(at[0]+p.corner[0])), fmt.Sprint(int(at[1]+p.corner[1])))
	time.Sleep(moment)
}

// pointAt scrolls by the wheel to the visible element that has a selector and a text, and points at it.
func (p *person) pointAt(selector, text string) {
	p.t.Helper()
	time.Sleep(moment)
	for range 40 {
		var at [2]float64
		p.sees(fmt.Sprintf(`(function find(d, x, y) {
			const el = [...d.querySelectorAll(%q)].find((el) => el.checkVisibility() && el.textContent.includes(%q)), r = el?.getBoundingClientRect();
			if (r) return [x + r.x + Math.min(r.width / 2, 60), y + r.y + r.height / 2];
			const f = d.querySelector("iframe"), b = f?.getBoundingClientRect();
			return f && find(f.contentDocument, b.x + f.clientLeft, b.y + f.clientTop);
		})(document, 0, 0)`, selector, text), &at)
		if at[1] > 5 && at[1] < 660 {
			p.moveTo(at)
			return
		}
		p.moveTo([2]float64{20, 400})
		p.do("click", map[bool]string{true: "4", false: "5"}[at[1] <= 5], "sleep", "0.4")
	}
	p.t.Fatalf("%s does not come into view", selector)
}

func (p *person) click(selector, text string) {
	p.t.Helper()
	p.pointAt(selector, text)
	p.do("click", "1")
}

func (p *person) types(text string) {
	p.t.Helper()
	time.Sleep(moment)
	p.do("type", "--delay", "25", text)
}

func (p *person) fill(selector, text string) {
	p.t.Helper()
	p.click(selector, "")
	p.types(text)
}
