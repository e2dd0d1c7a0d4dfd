package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func (s *site) signIn(variable string) args {
	return args{
		"goal": "Sign in", "start": s.url + "/login", "inputs": args{"pw": args{"env": variable}},
		"steps":   []args{{"fill": "Password", "value": "{{pw}}"}, {"click": "Sign in", "effect": "submit", "expect": args{"text": "Tickets"}}},
		"success": []args{{"url": "/tickets"}},
	}
}

const signedIn = "/login pw=" + password + "&user=alice"

func (s *site) task(path, steps, success string) args {
	return args{"contract": "goal: Shop\nstart: " + s.url + path + "\nsteps: " + steps + "\nsuccess: " + success}
}

func (s *site) slowOrder() args {
	return s.task("/slow", "[{click: Order, effect: submit, expect: {text: Ordered}, timeout: 100s}, {click: Finish, effect: submit}]", "{text: Finished}")
}

func TestRunTakesEveryFormOfContract(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t) // one site, as the secret goes only where it was first used
	var posts []string
	for name, form := range map[string]func(contract args) args{
		"object": func(contract args) args { return args{"contract": contract} },
		"text":   func(contract args) args { return args{"contract": encode(contract)} },
		"file": func(contract args) args {
			h.write(filepath.Join(h.folder, "task.json"), encode(contract))
			return args{"contract_path": "task.json", "contract": nil}
		},
	} {
		t.Log(name)
		h.result("run_task", form(s.signIn("ERRAND_INPUT_PASSWORD")), "")
		posts = append(posts, signedIn)
		s.wantPosts(posts...)
	}
}

func TestRepairs(t *testing.T) {
	h := newUser(t).connect()
	const lamp, lampGone = "{name: Remove, within: Desk lamp}", "[{absent: Desk lamp}, {text: Notebook}]"
	const removed = "/cart item=Desk+lamp"
	for _, tt := range []struct {
		path, steps, success string
		reason               api.Reason
		repair               args
		post                 string
	}{
		{"/cart", "[{click: Remove}]", lampGone, api.AmbiguousTarget, args{}, removed},
		{"/cart", "[{click: {name: Zebra}, timeout: 1s}]", lampGone, api.TargetNotFound, args{"steps": "- click: " + lamp}, removed},
		{"/cart", "[{click: {name: Zebra}, timeout: 1s}, {click: Zebra}]", lampGone, api.TargetNotFound,
			args{"steps": []args{{"click": args{"name": "Remove", "nth": 1}}}, "rest": true}, removed},
		{"/cart", "[{click: " + lamp + ", effect: delete}]", lampGone, api.EffectNotAllowed, args{"confirm": true}, removed},
		{"/cart?ask", "[{click: " + lamp + "}]", lampGone, api.DialogOpen, args{"dialog": "accept"}, removed},
		{"/code", "[{fill: Code, value: '{{code}}'}, {click: Finish}]\ninputs: {code: {pending: true}}", "{text: Finished}", api.InputNeeded,
			args{"inputs": args{"code": 4711}}, "/done code=4711"},
	} {
		s := newSite(t)
		stop := h.result("run_task", s.task(tt.path, tt.steps, tt.success), tt.reason)
		s.wantPosts()
		if tt.repair["task_id"] = stop.TaskID; tt.reason == api.AmbiguousTarget {
			h.refusal("resume_task", args{"task_id": stop.TaskID, "pick": "z0"}, "not one of the candidates")
			tt.repair["pick"] = stop.Candidates[0].Ref
		}
		h.result("resume_task", tt.repair, "")
		s.wantPosts(tt.post)
	}
}

func TestAllowOrigin(t *testing.T) {
	h, s, other := newUser(t).connect(), newSite(t), newSite(t)
	task := s.task("/cart", "[{goto: '{{other}}/after'}, {click: Finish}]", "{text: Finished}")
	task["inputs"] = args{"other": other.url}
	stop := h.result("run_task", task, api.OutOfScope)
	h.wantIn(stop.Message, "`allow_origin`")
	h.result("resume_task", args{"task_id": stop.TaskID, "allow_origin": other.url}, "")
	other.wantPosts("/done")
}

// startSlowOrder returns while the site holds the order's reply.
func (h *host) startSlowOrder(s *site) (id string) {
	task := s.slowOrder()
	task["wait_seconds"] = 0
	id = h.parse(h.text("run_task", task), api.Running, "").TaskID
	s.awaitOrder()
	return id
}

func TestLongPollWithProgress(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	id := h.startSlowOrder(s)
	h.parse(h.text("resume_task", args{"task_id": id, "wait_seconds": 0.1}), api.Running, "")
	s.release()
	h.send("resume_task", args{"task_id": id})
	h.parse(h.textOf(h.receive(), false), api.Completed, "")
	s.wantPosts("/slow", "/done")

	h.send("run_task", s.slowOrder())
	h.wantIn(strings.Join(h.receive().Progress, "\n"), "task t", `1: click "Order"`)
}

func TestCancelTask(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	id := h.startSlowOrder(s)
	h.result("cancel_task", args{"task_id": id}, api.CancelRequested)
	s.release()
	h.result("resume_task", args{"task_id": id}, api.CancelRequested)
	s.wantPosts("/slow")
}

func TestInterruptedCallLosesNothing(t *testing.T) {
	for name, interrupt := range map[string]func(*host) *host{
		"the host cancels the call": func(h *host) *host {
			h.abort()
			return h
		},
		"the host quits": func(h *host) *host {
			h.orders.Close()
			return h.connect()
		},
		"the MCP process is killed": func(h *host) *host {
			process, err := os.FindProcess(h.offer.PID)
			h.must(err)
			h.must(process.Kill())
			return h.connect()
		},
	} {
		t.Run(name, func(t *testing.T) {
			first, s := newUser(t).connect(), newSite(t)
			first.send("run_task", s.slowOrder())
			s.awaitOrder()
			h := interrupt(first)
			if a := first.receive(); a.Failure == "" {
				t.Fatalf("the interrupted call gave %+v", a)
			}
			var latest struct{ Tasks []api.Result }
			h.must(json.Unmarshal([]byte(h.text("diagnose_task", nil)), &latest))
			if len(latest.Tasks) != 1 {
				t.Fatalf("the latest tasks are %+v", latest)
			}
			task := args{"task_id": latest.Tasks[0].TaskID}
			s.release()
			diagnosis := h.text("diagnose_task", task)
			for strings.Contains(diagnosis, `"status":"running"`) {
				diagnosis = h.text("diagnose_task", task)
			}
			h.wantIn(diagnosis, `"status":"paused"`, `"reason":"caller_gone"`, "click 'Order' -> button 'Order' (rung 1)")
			s.wantPosts("/slow")
			h.result("resume_task", task, "")
			s.wantPosts("/slow", "/done")
		})
	}
}

func TestMistakesNameTheFix(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	h.refusal("run_task", s.task("/slow", "\n- click: Order\n- clik: Finish", "{txt: Done}"), "contract:5", "`click`", "`text`")
	h.refusal("run_task", args{"contract": args{"goal": "Order", "start": s.url}}, "success")
	h.refusal("run_task", s.signIn("ERRAND_INPUT_PASSWORD"), "in `contract`")
	h.refusal("run_task", args{"contract": "goal: x", "contract_path": "x.yaml"}, "not both")
	h.refusal("run_task", args{"contract_path": "missing.yaml"}, "missing.yaml")
	h.refusal("run_task", args{"contract": "goal: x", "wait_seconds": "soon", "inputs": args{"pw": args{"env": "X"}}}, "`wait_seconds` must", "`inputs.pw` must")
	h.refusal("resume_task", args{"task_id": "t1", "confrim": true}, "`confrim`", "confirm")
	h.refusal("resume_task", args{"task_id": "t1", "dialog": "yes", "budget": args{"minutes": 1}, "steps": "- clik: A"}, "`dialog` must", "`budget` takes", "`click`")
	h.refusal("resume_task", args{"task_id": "t1"}, `no task "t1"`)
	h.refusal("cancel_task", nil, "`task_id` is needed")
	h.refusal("observe", nil, "`url`")
	s.wantPosts()
}

func TestTheUsersCap(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	config, outside := filepath.Join(h.home, "config.yaml"), t.TempDir()
	upload := func(folder, file string) args {
		h.write(filepath.Join(folder, file), "private")
		return args{"contract": args{
			"goal": "Attach", "start": s.url + "/code", "scope": args{"read": []string{folder}},
			"steps": []args{{"upload": "Code", "value": filepath.Join(folder, file)}}, "success": args{"text": "Finished"},
		}}
	}
	h.refusal("run_task", args{"contract": s.signIn("SHOP_PASSWORD")}, "`errand allow secret SHOP_PASSWORD`")
	h.refusal("run_task", upload(outside, "notes.txt"), "errand allow folder", " --read`")
	h.refusal("run_task", upload(h.folder, ".env"), "errand allow folder", ".env --read`")
	h.refusal("run_task", args{"contract_path": filepath.Join(outside, "notes.txt")}, "errand allow folder", " --read`")
	h.refusal("run_task", args{"contract": s.signIn("ERRAND_INPUT_PASSWORD"), "cdp": s.url}, "`errand allow chrome "+s.url+"`")
	s.wantPosts()

	h.write(config, "env: [SHOP_PASSWORD]")
	h.result("run_task", args{"contract": s.signIn("SHOP_PASSWORD")}, "")
	s.wantPosts(signedIn)

	other := newSite(t)
	h.write(config, "origins: ['"+s.url+"']")
	h.refusal("run_task", args{"contract": other.signIn("ERRAND_INPUT_PASSWORD")}, "errand allow origin "+other.url)
	h.refusal("observe", args{"url": other.url + "/login"}, "errand allow origin "+other.url)
	other.wantPosts()
}
