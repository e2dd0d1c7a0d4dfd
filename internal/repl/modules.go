package repl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/api"
)

const (
	clientModule = "errand/browser-client"
	clientSource = `export const setupBrowserRuntime = globalThis[Symbol.for("errand.setupBrowserRuntime")];`
	// mostSource bounds one module's file.
	mostSource = 16 << 20
)

var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https
	module net os path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`)

// modules decides what import() reaches: the browser client, and ES modules in files that the user's cap allows.
type modules struct {
	client *api.Client

	mu      sync.Mutex
	folders []string
}

func (m *modules) addFolder(path string) (added bool, err error) {
	if !filepath.IsAbs(path) {
		return false, fmt.Errorf("path must be the absolute path of a node_modules folder, and %q is not absolute", path)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if added = !slices.Contains(m.folders, filepath.Clean(path)); added {
		m.folders = append(m.folders, filepath.Clean(path))
	}
	return added, nil
}

func (m *modules) added() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.folders)
}

var packageName = regexp.MustCompile(`^((?:@[^/]+/)?[^/]+)(.*)$`)

// resolve turns what one module imports into a file's path.
func (m *modules) resolve(importer, name string) (string, error) {
	from := m.client.Caller.Folder
	if filepath.IsAbs(importer) {
		from = filepath.Dir(importer)
	}
	if u, err := url.Parse(name); err == nil && u.Scheme == "file" {
		if name = filepath.FromSlash(u.Path); filepath.VolumeName(strings.TrimPrefix(name, `\`)) != "" {
			name = name[1:]
		}
	}
	parts := packageName.FindStringSubmatch(name)
	switch {
	// The app's own client works only inside the app, so a skill that names its file, or Storybook's mock of it, gets ours.
	case name == clientModule || filepath.Base(name) == "browser-client.mjs" || strings.HasSuffix(name, "codex-browser-client-mock.mjs"):
		return clientModule, nil
	case filepath.IsAbs(name):
		return filepath.Clean(name), nil
	case strings.HasPrefix(name, ".") || parts == nil:
		return filepath.Join(from, name), nil
	case strings.HasPrefix(name, "node:") || slices.Contains(nodeModules, parts[1]):
		return "", fmt.Errorf("%s is one of Node's own modules, which errand's REPL does not have; use the shell for files and programs", name)
	}
	var folders []string
	for dir := from; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, "node_modules"))
	}
	for _, folder := range append(m.added(), folders...) {
		root := filepath.Join(folder, parts[1])
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			return filepath.Join(root, entryOf(root, "."+parts[2])), nil
		}
	}
	return "", fmt.Errorf("the package %s was not found; add its node_modules folder with js_add_node_module_dir", parts[1])
}

// entryOf returns the file, in a package, that a subpath stands for.
func entryOf(root, subpath string) string {
	var manifest struct {
		Exports      any
		Module, Main string
	}
	data, _ := os.ReadFile(filepath.Join(root, "package.json"))
	_ = json.Unmarshal(data, &manifest) // a package without one has index.js
	if paths, ok := manifest.Exports.(map[string]any); ok && paths[subpath] != nil {
		return exported(paths[subpath])
	} else if subpath != "." {
		return subpath
	}
	return cmp.Or(exported(manifest.Exports), manifest.Module, manifest.Main, "index.js")
}

func exported(target any) string {
	if conditions, ok := target.(map[string]any); ok {
		return cmp.Or(exported(conditions["import"]), exported(conditions["default"]))
	}
	file, _ := target.(string)
	return file
}

func (m *modules) load(path string) (string, error) {
	if path == clientModule {
		return clientSource, nil
	}
	if !slices.Contains([]string{".js", ".mjs"}, filepath.Ext(path)) {
		return "", fmt.Errorf("%s is not an ES module: only .js and .mjs files can be imported", path)
	}
	limits, err := m.client.Caller.Cap(m.client.Home)
	if err != nil {
		return "", err
	}
	// Packages are code that anyone can fetch, so a folder of them needs no line in the config.
	for _, folder := range m.added() {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && filepath.Base(resolved) == "node_modules" {
			readable := &limits.Read
			if limits.Read == nil {
				readable = &limits.ForAgents.Read
			}
			*readable = append(*readable, resolved, filepath.Join(resolved, ".pnpm"))
		}
	}
	if path, err = limits.CheckContractFile(path); err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostSource {
		return "", fmt.Errorf("%s is not a file of up to %d MB", path, mostSource>>20)
	}
	source, err := os.ReadFile(path)
	return string(source), err
}
