package delegate

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

func (m *importer) absolute(v source.Value, path string) {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "/") || contract.HasPlaceholder(path) {
		m.r.Fail(v, "expected an absolute path on this machine, without {{ }}")
	}
}

// address checks a URL that is to be opened.
func (m *importer) address(v source.Value, text string, use contract.Use) string {
	if scheme, _, _ := strings.Cut(text, "://"); scheme != "http" && scheme != "https" && scheme != "file" {
		m.r.Fail(v, "expected a whole URL; start it with https://, http:// or file://")
		return ""
	}
	if parts := strings.SplitN(text, "/", 4); len(parts) > 2 && strings.Contains(parts[2], "@") {
		m.r.Fail(v, "the URL holds credentials; remove them")
		return ""
	}
	if contract.HasPlaceholder(text) {
		return m.literal(text)
	}
	return m.r.URL(v, use, false)
}

func (m *importer) readTarget(o record) {
	o.flag("headless")
	o.integer("hwnd", 0, 1, math.MaxInt)
	o.integer("process_id", 0, 1, math.MaxInt)
	o.text("executable", 0, 32000)
	o.text("window_title", 0, 200)
	switch o.word("driver", "", "browser", "windows", "unsupported") {
	case "browser":
		m.readBrowser(o)
	case "windows":
		m.readWindow(o)
	case "unsupported":
		o.lacks("driver", "`driver: unsupported`", "use `browser` or `windows`")
	}
}

func (m *importer) readBrowser(o record) {
	if url := o.text("url", 1, 2048); o.need("url", "a browser target needs one") && url != "" {
		m.c.Start = m.address(o.fields["url"], url, contract.UseStart)
	}
	size := fmt.Sprintf("%dx%d", o.integer("viewport_width", 1280, 400, 3840), o.integer("viewport_height", 720, 300, 2160))
	attach := o.word("connection", "isolated", "isolated", "official_chrome") == "official_chrome"
	if f := o.fields["device_scale_factor"]; f.Node != nil {
		if scale, _ := strconv.ParseFloat(f.Text, 64); !f.IsNumber() || scale < 0.5 || scale > 4 {
			m.r.Fail(f, "expected a number from 0.5 to 4")
		} else if scale != 1 && !attach {
			o.lacks("device_scale_factor", "a `device_scale_factor` other than 1", "remove it")
		}
	}
	switch tab := o.text("tab_id", 1, 200); {
	case contract.HasPlaceholder(tab):
		o.fail("tab_id", "not a tab's id; remove the {{ }}")
	case attach:
		m.c.Browser = contract.Browser{Attach: true, Tab: tab}
	case tab != "":
		o.fail("tab_id", "an isolated browser has no `tab_id`; remove it, or set `connection` to official_chrome")
	default:
		if m.viewport = size; size != "1280x720" {
			m.c.Browser.Viewport = size
		}
	}
}

func (m *importer) readScope(top record) {
	o := top.child("scope", "actions! origins programs read_roots write_roots")
	s := contract.Scope{Origins: []string{}, Actions: []contract.Op{}, Effects: []contract.Effect{contract.None, contract.Local}, Labels: []string{}, ConfirmRisky: true}
	for _, item := range o.list("origins", 0, 20) {
		text := strictText(m.r, item, 1, 2048)
		if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") || strings.Contains(text, "*") {
			m.r.Fail(item, "expected one exact origin, such as https://example.com")
			continue
		}
		s.Origins = append(s.Origins, m.r.Origin(item))
	}
	s.Programs = m.readPrograms(o)
	roots := func(key string) (folders []string) {
		for _, item := range o.list(key, 0, 12) {
			folders = append(folders, strictText(m.r, item, 0, 32000))
			m.absolute(item, item.Text)
		}
		return folders
	}
	s.Read, s.Write = roots("read_roots"), roots("write_roots")
	for _, item := range top.list("jev_label_allowlist", 0, 120) {
		s.Labels = append(s.Labels, strictText(m.r, item, 0, 320))
	}
	m.c.Scope = s
	for _, item := range o.list("actions", 1, 50) {
		name := strictWord(m.r, item, slices.Sorted(maps.Keys(delegateOps)))
		m.actions = append(m.actions, name)
		m.allowAction(delegateOps[name].op)
	}
}

func (m *importer) allowAction(op contract.Op) {
	if op != "" && !slices.Contains(m.c.Scope.Actions, op) {
		m.c.Scope.Actions = append(m.c.Scope.Actions, op)
	}
}

func effectWords() (words []string) {
	for _, effect := range contract.Effects {
		words = append(words, string(effect))
	}
	return words
}

func (m *importer) readGrants(top record) {
	for _, item := range top.list("authorizations", 0, 20) {
		o := readRecord(m.r, item, "step_id! effect! target_name! destination! user_instruction!")
		o.text("user_instruction", 8, 500)
		m.grants = append(m.grants, grant{
			at: o.place("step_id"), step: o.text("step_id", 1, 48), effect: o.word("effect", "", effectWords()...),
			Permit: contract.Permit{Name: strings.TrimSpace(o.text("target_name", 0, 32000)), URL: o.text("destination", 1, 32000)},
		})
	}
}

// permits are a step's authorizations. A step needs exactly one to match, so twins void each other.
func (m *importer) permits(step string, effect contract.Effect) (permits []contract.Permit) {
	for _, g := range m.grants {
		twins := 0
		for _, other := range m.grants {
			if other.step == g.step && other.effect == g.effect && other.Permit == g.Permit {
				twins++
			}
		}
		if g.step == step && g.effect == string(effect) && twins == 1 && (g.Name == "" || !contract.Blank(g.Name)) {
			permits = append(permits, contract.Permit{Name: m.literal(g.Name), URL: m.literal(g.URL)})
		}
	}
	return permits
}
