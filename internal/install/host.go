package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	codex  = "codex"
	claude = "claude"
)

// A host is a coding agent, and where it keeps its settings.
type host struct {
	name, title string
	dir         string // its own folder
	config      string // the file that lists its MCP servers
	format      format
	skillDir    string
	// repl is set for the installation of `errand repl`.
	repl bool
}

func findHost(name string, environ []string) (host, error) {
	if !slices.Contains(Hosts, name) {
		return host{}, fmt.Errorf("unknown host %q; name codex or claude, or use --print for an entry to paste into another host", name)
	}
	homeVar := "HOME"
	if runtime.GOOS == "windows" {
		homeVar = "USERPROFILE"
	}
	home := getenv(environ, homeVar)
	if !filepath.IsAbs(home) {
		return host{}, fmt.Errorf("%s is %q; set it to the absolute path of your home folder", homeVar, home)
	}
	dirVar := map[string]string{codex: "CODEX_HOME", claude: "CLAUDE_CONFIG_DIR"}[name]
	moved := getenv(environ, dirVar)
	if strings.HasPrefix(moved, "~") {
		return host{}, fmt.Errorf("%s is %q, and only a shell expands ~; set it to an absolute path", dirVar, moved)
	}
	dir, err := filepath.Abs(cmp.Or(moved, filepath.Join(home, "."+name)))
	if err != nil {
		return host{}, fmt.Errorf("%s: %w", dirVar, err)
	}
	if name == codex {
		// Codex's skills follow the home folder, not CODEX_HOME.
		return host{name, "Codex", dir, filepath.Join(dir, "config.toml"), tomlFormat{}, filepath.Join(home, ".agents", "skills", "errand"), false}, nil
	}
	if moved != "" {
		home = dir
	}
	return host{name, "Claude Code", dir, filepath.Join(home, ".claude.json"), jsonFormat{}, filepath.Join(dir, "skills", "errand"), false}, nil
}

func (h host) manifestPath() string { return filepath.Join(h.dir, h.manifestName()) }

func (h host) backupDir(o Options) string {
	return cmp.Or(o.BackupDir, filepath.Join(h.dir, "errand-backups"))
}

// passedOn are the variables that errand reads and Codex would strip.
var passedOn = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS",
	"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_SESSION_TYPE",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR",
	"ERRAND_HOME", "ERRAND_BROWSER", "ERRAND_TESSERACT", "ERRAND_OCR_LANGUAGES", "TESSDATA_PREFIX",
	"TYPESAFE_API_KEY", "TYPESAFE_BASE_URL", "TYPESAFE_DEFAULT_MODEL",
	"ERRAND_OPENAI_BASE_URL", "ERRAND_OPENAI_MODEL", "ERRAND_OPENAI_API_KEY", "ERRAND_OPENAI_OMIT",
	"TEXT_MODEL_BASE_URL", "TEXT_MODEL", "TEXT_MODEL_API_KEY", "TEXT_MODEL_OMIT",
	"ERRAND_LOCAL_THRESHOLD", "ERRAND_JEV_THRESHOLD", "ERRAND_OPENAI_THRESHOLD", "ERRAND_CHOOSER_MARGIN",
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// entry returns the server entry for this host, and notes in m the choices
// that later installs must keep.
func (h host) entry(m *manifest, o Options) (entry, error) {
	program, err := o.executable()
	if err != nil {
		return nil, err
	}
	if h.name != codex {
		if o.Approve != nil && *o.Approve {
			return nil, errors.New(`--approve is for Codex only; in Claude Code, add "mcp__errand" to the allow rules with /permissions`)
		}
		return entry{{"type", "stdio"}, {"command", program}, {"args", []string{"mcp"}}, {"env", map[string]string{}}}, nil
	}
	if m.Env, err = extraVariables(m.Env, o); err != nil {
		return nil, err
	}
	if o.Approve != nil {
		m.Approve = *o.Approve
	}
	e := entry{
		{"command", program},
		{"args", []string{h.command()}},
		{"env_vars", slices.Concat(passedOn, m.Env)},
		{"startup_timeout_sec", 20},
		{"tool_timeout_sec", 300},
	}
	if m.Approve {
		e = append(e, field{"default_tools_approval_mode", "approve"})
	}
	return e, nil
}

func extraVariables(remembered []string, o Options) ([]string, error) {
	for _, name := range slices.Concat(o.Env, o.ForgetEnv) {
		// What follows = may be a secret, so it is not repeated.
		if name, _, hasValue := strings.Cut(name, "="); hasValue {
			return nil, fmt.Errorf("give only the name %s, without a value; Codex passes on the value from its own environment", name)
		}
		if !variableName.MatchString(name) {
			return nil, fmt.Errorf("%q is not the name of an environment variable; use letters, digits and _", name)
		}
	}
	names := slices.Concat(remembered, o.Env)
	for _, pair := range o.environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ERRAND_INPUT_") && variableName.MatchString(name) {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains(passedOn, name) || slices.Contains(o.ForgetEnv, name)
	})
	slices.Sort(names)
	return slices.Compact(names), nil
}

// advice is what the user should know about the entry that m describes.
func (h host) advice(m manifest, o Options) []string {
	if h.name != codex {
		if len(o.Env) > 0 {
			return []string{"Claude Code passes on its whole environment, so --env is not needed."}
		}
		return nil
	}
	approval := "Your Codex approvals are unchanged, so Codex may ask before it runs a task. `codex exec` cannot ask, and fails the call instead; " +
		"to let Codex call errand unasked, run `errand install codex --approve`."
	if m.Approve {
		approval = "Codex calls errand's tools without asking. To have it ask again, run `errand install codex --approve=false`."
	}
	env := "Codex passes on only the variables listed in env_vars. For a new {env: NAME} input, run `errand install codex --env NAME`."
	if len(m.Env) > 0 {
		env += " Listed for you: " + strings.Join(m.Env, ", ") + "."
	}
	if h.repl {
		return replAdvice(o, approval, env)
	}
	return []string{approval, env}
}

func (o Options) environ() []string {
	if o.Environ == nil {
		return os.Environ()
	}
	return o.Environ
}

func getenv(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (o Options) executable() (string, error) {
	path := o.Executable
	if path == "" {
		var err error
		if path, err = thisProgram(); err != nil {
			return "", err
		}
	}
	if !filepath.IsAbs(path) || !utf8.ValidString(path) {
		return "", fmt.Errorf("a host cannot start %q; it needs an absolute path in UTF-8", path)
	}
	return path, nil
}

func thisProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where errand is: %w", err)
	}
	if strings.Contains(filepath.ToSlash(path), "/go-build") {
		return "", fmt.Errorf("%s is a temporary build that Go will delete; run `go install ./cmd/errand` and install with that program", path)
	}
	// A link on PATH outlives an upgrade, unlike the versioned file behind it.
	if link, err := exec.LookPath("errand"); err == nil && filepath.IsAbs(link) && resolve(link) == resolve(path) {
		return link, nil
	}
	return path, nil
}
