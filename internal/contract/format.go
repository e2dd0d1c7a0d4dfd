package contract

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Format writes a contract as YAML that the parser reads back unchanged. A secret
// input's literal value is written too.
func Format(c *Contract) []byte {
	var b strings.Builder
	put := func(key, value string) {
		if value != "" {
			b.WriteString(key + ": " + value + "\n")
		}
	}
	section := func(key string, lines []string) {
		if len(lines) > 0 {
			b.WriteString(key + ":\n  " + strings.Join(lines, "\n  ") + "\n")
		}
	}
	item := func(c Condition) string { return "- " + conditionYAML(c) }

	put("version", strconv.Itoa(max(c.Version, 1)))
	put("goal", scalar(c.Goal))
	put("start", optional(c.Start))
	if c.Desktop != nil {
		put("start", c.Desktop.String())
	}
	put("session", optional(c.Session))
	put("key", optional(c.Key))
	var browser pairs
	browser.flag("attach", c.Browser.Attach)
	browser.add("tab", optional(c.Browser.Tab))
	browser.add("viewport", optional(c.Browser.Viewport))
	browser.add("locale", optional(c.Browser.Locale))
	browser.add("timezone", optional(c.Browser.Timezone))
	browser.add("color_scheme", optional(c.Browser.ColorScheme))
	browser.add("device", optional(c.Browser.Device))
	browser.add("headers", textMapYAML(c.Browser.Headers))
	browser.add("trust", optional(c.Browser.Trust))
	section("browser", browser)
	put("result_fields", optional(c.ResultFields))
	section("scope", scopePairs(c.Scope))
	section("inputs", mapped(slices.Sorted(maps.Keys(c.Inputs)), func(name string) string {
		return scalar(name) + ": " + inputYAML(c.Inputs[name])
	}))
	section("whenever", stepLines(c.Whenever))
	section("steps", stepLines(c.Steps))
	if c.ProvedByWrites() {
		put("success", "writes")
	} else {
		section("success", mapped(c.Success, item))
	}
	section("stop", mapped(c.Stop, item))
	section("pause", mapped(c.Pause, item))
	if c.Timeout != 0 {
		put("timeout", c.Timeout.String())
	}
	var budget pairs
	budget.add("seconds", number(c.Budget.Seconds))
	budget.add("steps", number(c.Budget.Steps))
	budget.add("model_calls", number(c.Budget.ModelCalls))
	if budget != nil {
		put("budget", budget.flow())
	}
	return []byte(b.String())
}

// pairs are a map's "key: value" texts.
type pairs []string

// add leaves out a key whose value is not set.
func (p *pairs) add(key, value string) {
	if value != "" {
		*p = append(*p, key+": "+value)
	}
}

func (p *pairs) flag(key string, on bool) {
	if on {
		p.add(key, "true")
	}
}

func (p pairs) flow() string { return "{" + strings.Join(p, ", ") + "}" }

var (
	// plainText needs no quotes, within brackets either.
	plainText = regexp.MustCompile(`^(https?://)?[\pL\pN/_](:\d|[\pL\pM\pN/_.()+@=%-]| [\pL\pN(/])*$`)
	// otherType is what YAML readers take for a number, a date, a truth value or null.
	otherType = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|y|n|null|0[xob].*|\d[\d\s_.:+etz-]*)$`)
)

func scalar(text string) string {
	if plainText.MatchString(text) && !otherType.MatchString(text) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}

func optional(text string) string {
	if text == "" {
		return ""
	}
	return scalar(text)
}

func pointed(text *string) string {
	if text == nil {
		return ""
	}
	return scalar(*text)
}

func number(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func flowList[T ~string](list []T) string {
	if list == nil {
		return ""
	}
	return "[" + strings.Join(mapped(list, func(v T) string { return scalar(string(v)) }), ", ") + "]"
}

func textMapYAML(texts map[string]string) string {
	if len(texts) == 0 {
		return ""
	}
	var p pairs
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		p.add(scalar(name), scalar(texts[name]))
	}
	return p.flow()
}

func scopePairs(s Scope) (p pairs) {
	p.add("origins", flowList(s.Origins))
	p.add("programs", flowList(s.Programs))
	p.add("actions", flowList(s.Actions))
	p.add("effects", flowList(s.Effects))
	p.add("read", flowList(s.Read))
	p.add("write", flowList(s.Write))
	p.add("labels", flowList(s.Labels))
	p.flag("confirm_risky", s.ConfirmRisky)
	return p
}

func inputYAML(in Input) string {
	if in == (Input{Value: in.Value}) {
		return scalar(in.Value)
	}
	var p pairs
	if in.Env == "" && !in.Pending {
		p.add("value", scalar(in.Value))
	}
	if in.TOTP {
		p.add("totp", optional(in.Env))
	} else {
		p.add("env", optional(in.Env))
	}
	p.flag("secret", in.Secret && in.Env == "")
	p.flag("pending", in.Pending)
	p.add("purpose", optional(in.Purpose))
	return p.flow()
}

func stepLines(steps []Step) (lines []string) {
	for i := 0; i < len(steps); i = Past(steps, i) {
		own := stepPairs(steps[i])
		if op := steps[i].Op; op.IsHead() {
			own = append(own, map[bool]string{true: "repeat:", false: "steps:"}[op == Repeat])
			own = append(own, mapped(stepLines(Body(steps, i)), func(line string) string { return "  " + line })...)
		}
		indent := "- "
		for _, line := range own {
			lines = append(lines, indent+line)
			indent = "  "
		}
	}
	return lines
}

func stepPairs(s Step) (p pairs) {
	switch {
	case s.Target != nil:
		p.add(string(s.Op), targetYAML(s.Target))
	case s.Place != nil:
		p.add(string(s.Op), s.Place.String())
	case s.Op == Repeat:
		p.add("until", conditionsYAML(s.Until))
	case s.Until != nil:
		p.add(string(s.Op), conditionsYAML(s.Until))
	case s.Op.Bare():
		p.flag(string(s.Op), true)
	default:
		p.add(string(s.Op), scalar(s.Arg))
	}
	switch {
	case len(s.Values) == 1:
		p.add("value", scalar(s.Values[0]))
	case len(s.Values) > 1:
		p.add("value", flowList(s.Values))
	case s.Op == Select:
		p.add("value", "[]")
	}
	p.flag("append", s.Append)
	p.add("in", targetYAML(s.In))
	p.add("to", targetYAML(s.To)+optional(s.Path))
	p.add("as", optional(s.As))
	p.flag("all", s.All)
	p.add("attribute", optional(s.Attribute))
	p.add("pattern", optional(s.Pattern))
	p.add("where", conditionsYAML(s.Where))
	p.add("next", targetYAML(s.Next))
	if s.Max != 0 {
		p.add("max", strconv.Itoa(s.Max))
	}
	p.flag("full_page", s.FullPage)
	if s.By != 0 {
		p.add("by", strconv.Itoa(s.By))
	}
	p.add("id", optional(s.ID))
	p.add("intent", optional(s.Intent))
	p.add("if", conditionsYAML(s.If))
	p.add("effect", string(s.Effect))
	if len(s.Allow) > 0 {
		p.add("allow", "["+strings.Join(mapped(s.Allow, permitYAML), ", ")+"]")
	}
	switch d := s.Dialog; {
	case d == nil:
	case !d.Accept:
		p.add("dialog", "dismiss")
	case d.Text == nil:
		p.add("dialog", "accept")
	default:
		p.add("dialog", "{accept: "+scalar(*d.Text)+"}")
	}
	p.add("expect", conditionsYAML(s.Expect))
	if s.Timeout != 0 {
		p.add("timeout", s.Timeout.String())
	}
	return p
}

func permitYAML(permit Permit) string {
	var p pairs
	p.add("name", optional(permit.Name))
	p.add("url", scalar(permit.URL))
	return p.flow()
}

func targetYAML(t *Target) string {
	if t == nil {
		return ""
	}
	if t.isText() {
		return scalar(t.Text)
	}
	var p pairs
	p.add("role", optional(t.Role))
	p.add("name", optional(t.AsMap().Name))
	p.add("describe", optional(t.Describe))
	p.add("id", optional(t.ID))
	p.add("css", optional(t.CSS))
	p.add("ref", optional(t.Ref))
	p.add("see", optional(t.See))
	if t.Nth != 0 {
		p.add("nth", strconv.Itoa(t.Nth))
	}
	p.add("within", targetYAML(t.Within))
	p.add("frame", optional(t.Frame))
	p.flag("exact", t.Exact)
	p.flag("focused", t.Focused)
	p.add("otherwise", optional(t.Otherwise))
	return p.flow()
}

func conditionsYAML(cs []Condition) string {
	switch len(cs) {
	case 0:
		return ""
	case 1:
		return conditionYAML(cs[0])
	}
	return "[" + strings.Join(mapped(cs, conditionYAML), ", ") + "]"
}

func conditionYAML(c Condition) string {
	var p pairs
	p.add("text", pointed(c.Text))
	p.add("see", pointed(c.See))
	p.add("url", pointed(c.URL))
	p.add("title", pointed(c.Title))
	p.add("exists", targetYAML(c.Exists))
	p.add("absent", targetYAML(c.Absent))
	p.add("url_path", pointed(c.URLPath))
	p.add("url_under", pointed(c.URLUnder))
	p.add("url_query", textMapYAML(c.URLQuery))
	p.add("tabs", number(c.Tabs))
	p.add("errors", number(c.Errors))
	p.flag("exact", c.Exact)
	p.add("attribute", c.Attribute)
	p.add("compare", c.Compare)
	p.add("value", pointed(c.Value))
	if c.Checked != nil {
		p.add("checked", strconv.FormatBool(*c.Checked))
	}
	p.add("count", number(c.Count))
	p.add("in", targetYAML(c.In))
	p.add("file", pointed(c.File))
	if c.Not != nil {
		p.add("not", conditionYAML(*c.Not))
	}
	p.add("any", conditionsYAML(c.Any))
	return p.flow()
}
