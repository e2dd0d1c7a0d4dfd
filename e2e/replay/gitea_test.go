//go:build linux

package replay_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

var (
	withGitea = flag.Bool("gitea", false, "record and replay in Gitea, which micromamba installs")
	rounds    = flag.Int("rounds", 0, "with -gitea, time this many replays against the same steps written by hand")
)

const (
	giteaVersion  = "1.25.5"
	giteaPassword = "only-for-this-test"
)

type gitea struct{ url, token string }

func startGitea(t *testing.T) *gitea {
	prefix := filepath.Join(must(os.UserCacheDir()), "errand-apps", "gitea-"+giteaVersion)
	program := filepath.Join(prefix, "bin", "gitea")
	if _, err := os.Stat(program); err != nil {
		if said, err := exec.Command(testkit.Program(t, "micromamba"), "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "gitea="+giteaVersion).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	probe.Close()
	g, folder, name := &gitea{url: "http://" + probe.Addr().String()}, t.TempDir(), must(user.Current()).Username
	ini := filepath.Join(folder, "app.ini")
	settings := fmt.Sprintf("WORK_PATH=%s\nRUN_USER=%s\nI_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true\n"+
		"[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT=%d\nROOT_URL=%s/\nOFFLINE_MODE=true\nDISABLE_SSH=true\n[database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL\n"+
		"[security]\nINSTALL_LOCK=true\nPASSWORD_HASH_ALGO=pbkdf2_v1\n[oauth2]\nENABLED=false\n[openid]\nENABLE_OPENID_SIGNIN=false\n"+
		"[picture]\nDISABLE_GRAVATAR=true\nENABLE_FEDERATED_AVATAR=false\n[cron.update_checker]\nENABLED=false\n[log]\nLEVEL=Error\n", folder, name, probe.Addr().(*net.TCPAddr).Port, g.url)
	if err := os.WriteFile(ini, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append(args, "--config", ini)...)
		cmd.Env = []string{"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "HOME=" + folder, "USER=" + name, "GITEA_WORK_DIR=" + folder}
		return cmd
	}
	launch(t, command("web"))
	eventually(t, "Gitea answers", func() bool {
		reply, err := http.Get(g.url + "/api/healthz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	said := must(command("admin", "user", "create", "--admin", "--access-token", "--must-change-password=false", "--username", "nora", "--password", giteaPassword, "--email", "nora@garden.example").Output())
	g.token = regexp.MustCompile(`[0-9a-f]{40}`).FindString(string(said))
	return g
}

// ask calls Gitea's own API.
func (g *gitea) ask(t *testing.T, method, route, body string, into any) {
	t.Helper()
	request := must(http.NewRequest(method, g.url+"/api/v1"+route, strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode >= 400 || (into != nil && json.NewDecoder(reply.Body).Decode(into) != nil) {
		t.Fatalf("%s %s: %s", method, route, reply.Status)
	}
}

func (p *person) signIn() {
	p.fill("#user_name", "nora")
	p.fill("#password", giteaPassword)
	p.do("key", "Return")
	p.sees(`document.title.includes("Dashboard")`, nil)
}

const handSignIn = `
  - {fill: Username, value: nora}
  - {fill: Password, value: "{{password}}"}
  - {press: Enter, in: Password, effect: submit, expect: {title: Dashboard}}`

func TestGitea(t *testing.T) {
	if !*withGitea {
		t.Skip("it installs Gitea; give -gitea")
	}
	g, d := startGitea(t), newDesk(t)
	home := testkit.NewHome(t).With(t, "ERRAND_INPUT_PASSWORD="+giteaPassword)
	g.ask(t, "POST", "/user/repos", `{"name": "garden", "auto_init": true}`, nil)
	for _, label := range []string{"bug", "bug report", "idea"} {
		g.ask(t, "POST", "/repos/nora/garden/labels", fmt.Sprintf(`{"name": %q, "color": "#aa3300"}`, label), nil)
	}
	hand := func(inputs, steps, success string) string {
		return fmt.Sprintf("goal: By hand\nstart: %s/user/login\ninputs: {password: {env: ERRAND_INPUT_PASSWORD}, %s}\nsteps:%s%s\nsuccess: %s\n", g.url, inputs, handSignIn, steps, success)
	}

	t.Run("open an issue", func(t *testing.T) {
		p := d.record(t, g.url+"/user/login")
		p.signIn()
		p.click("a.repo-list-link", "garden")
		p.click("a.item[href$='garden/issues']", "")
		p.click("a.button", "New Issue")
		p.fill("#issue_title", "The hose leaks")
		p.fill("textarea[name=content]", "Near the tap.")
		p.click(".issue-sidebar-combo .dropdown", "Labels")
		p.click(".issue-sidebar-combo .menu .item", "bug")
		p.click("#issue_title", "")
		p.click("button", "Create Issue")
		p.sees(`location.pathname == "/nora/garden/issues/1"`, nil)
		made := p.finish()
		noSecret(t, p.Work, made, giteaPassword)
		count := 1
		run := func(n int, do func(args ...string) testkit.Outcome) {
			title, body := fmt.Sprint("Slugs in bed ", n), fmt.Sprint("They ate row ", n)
			do("--input", "title="+title, "--input", "leave_a_comment="+body).Want(t, "")
			var issues []struct {
				Number      int
				Title, Body string
				Labels      []struct{ Name string }
			}
			g.ask(t, "GET", "/repos/nora/garden/issues?limit=1", "", &issues)
			count++
			if last := issues[0]; last.Number != count || last.Title != title || last.Body != body || fmt.Sprint(last.Labels) != "[{bug}]" {
				t.Errorf("Gitea has %+v", last)
			}
		}
		compare(t, home, made, run, hand("title: x, leave_a_comment: x", `
  - click: nora/garden
  - click: {name: Issues, within: nora/garden}
  - click: New Issue
  - {fill: Title, value: "{{title}}"}
  - {fill: Leave a comment, value: "{{leave_a_comment}}"}
  - click: Labels
  - click: bug
  - click: Title
  - {click: Create Issue, effect: submit, expect: {text: "{{title}}"}}`, `{title: "{{title}}"}`))
	})

	t.Run("a list, a date, a row, an upload and a question", func(t *testing.T) {
		g.ask(t, "POST", "/user/repos", `{"name": "shed"}`, nil)
		for _, title := range []string{"Spring", "Spring bulbs", "Autumn"} {
			g.ask(t, "POST", "/repos/nora/shed/milestones", fmt.Sprintf(`{"title": %q}`, title), nil)
		}
		for _, title := range []string{"Old rake", "Old spade", "Old spade handle", "Old hoe"} {
			g.ask(t, "POST", "/repos/nora/shed/issues", fmt.Sprintf(`{"title": %q}`, title), nil)
		}
		p := d.record(t, g.url+"/user/login?redirect_to=/nora/shed/issues/new")
		p.fill("#user_name", "nora")
		p.fill("#password", giteaPassword+"\n")
		p.fill("#issue_title", "Buy a rake")
		p.click(".dropzone button", "")
		p.chooses(home.Write(t, "rakes.txt", "rakes"), `document.querySelector(".dz-success") != null`)
		p.click(".issue-sidebar-combo .dropdown", "Milestone")
		p.click(".issue-sidebar-combo .menu .item", "Autumn")
		p.click("button", "Create Issue")
		p.sees(`location.pathname == "/nora/shed/issues/5"`, nil)
		p.pointAt("[name=deadline]", "")
		p.do("mousemove_relative", "--", "-40", "0", "click", "1")
		p.types("03042031")
		p.click(".issue-due-form button", "")
		p.sees(`document.querySelector("absolute-date") != null`, nil)
		p.click("a.item[href$='shed/issues']", "")
		for _, title := range []string{"Old hoe", "Old hoe", "Old rake"} {
			p.click(fmt.Sprintf(`.issue-checkbox[aria-label*='%s']`, title), "")
		}
		p.click("#issue-actions button", "Delete")
		p.click(".modal.active button.ok", "")
		p.sees(`!document.body.innerText.includes("Old rake")`, nil)
		made := p.finish()

		home.Write(t, "spades.txt", "spades")
		made.replay(t, home, "--input", "title=Buy a spade", "--input", "file=spades.txt", "--input", "milestone=Spring", "--input", "deadline=2032-11-05", "--input", "row=Old spade").Want(t, "")
		var issues []struct {
			Title     string
			Due       string `json:"due_date"`
			Milestone struct{ Title string }
			Assets    []struct{ Name string }
		}
		g.ask(t, "GET", "/repos/nora/shed/issues", "", &issues)
		says(t, regexp.MustCompile(`T\S+`).ReplaceAllString(fmt.Sprint(issues), ""),
			"[{Buy a spade 2032-11-05 {Spring} [{spades.txt}]} {Buy a rake 2031-03-04 {Autumn} [{rakes.txt}]} {Old hoe  {} []} {Old spade handle  {} []}]")
	})

	t.Run("create a repository", func(t *testing.T) {
		p := d.record(t, g.url+"/user/login")
		p.signIn()
		p.click("#navbar .dropdown:has(.octicon-plus)", "")
		p.click("#navbar a", "New Repository")
		p.fill("#repo_name", "seeds")
		p.click("label", "Make repository private")
		p.fill("#description", "What we sow")
		p.click(".dropdown:has([name=license])", "")
		p.types("Unlic")
		p.click(".dropdown:has([name=license]) .item[data-value=Unlicense]", "")
		p.click("button", "Create Repository")
		p.sees(`location.pathname == "/nora/seeds"`, nil)
		made := p.finish()
		noSecret(t, p.Work, made, giteaPassword)
		run := func(n int, do func(args ...string) testkit.Outcome) {
			name, about := fmt.Sprint("tools", n), fmt.Sprint("Spades & forks ", n)
			do("--input", "repository_name="+name, "--input", "description="+about, "--input", "license=MIT").Want(t, "")
			var repo struct {
				Description string
				Private     bool
			}
			var licence struct{ Content []byte }
			g.ask(t, "GET", "/repos/nora/"+name, "", &repo)
			g.ask(t, "GET", "/repos/nora/"+name+"/contents/LICENSE", "", &licence)
			if repo.Description != about || !repo.Private || !strings.Contains(string(licence.Content), "MIT License") {
				t.Errorf("Gitea has %+v, under %.60s", repo, licence.Content)
			}
		}
		compare(t, home, made, run, hand("repository_name: x, description: x, license: x", `
  - click: Create…
  - click: New Repository
  - {fill: Repository Name, value: "{{repository_name}}"}
  - check: Make repository private
  - {fill: Description, value: "{{description}}"}
  - {select: License, value: "{{license}}"}
  - {click: Create Repository, effect: submit}`, `[{url: "/{{repository_name}}"}, {text: "{{description}}"}]`))
	})
}

// compare replays once, and with -rounds times replays and a contract written by hand, each first in turn.
func compare(t *testing.T, home *testkit.Home, made recording, run func(n int, do func(args ...string) testkit.Outcome), byHand string) {
	ways := []func(args ...string) testkit.Outcome{
		func(args ...string) testkit.Outcome { return made.replay(t, home, args...) },
		func(args ...string) testkit.Outcome {
			return home.Errand(t, append([]string{"run", home.Write(t, "hand.yaml", byHand), "--json"}, args...)...)
		},
	}
	run(1, ways[0])
	var times [2][]time.Duration
	for n := range 2 * *rounds {
		way := (n + n/2) % 2
		run(n+2, func(args ...string) testkit.Outcome {
			began := time.Now()
			defer func() { times[way] = append(times[way], time.Since(began)) }()
			return ways[way](args...)
		})
	}
	if *rounds > 0 {
		replayed, written := slices.Sorted(slices.Values(times[0]))[*rounds/2], slices.Sorted(slices.Values(times[1]))[*rounds/2]
		t.Logf("medians of %d: replay %s, by hand %s, ratio %.2f", *rounds, replayed.Round(time.Millisecond), written.Round(time.Millisecond), float64(replayed)/float64(written))
	}
}
