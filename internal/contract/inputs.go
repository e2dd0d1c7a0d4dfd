package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var inputShape = shape{
	what:    "text, or a map such as {env: NAME} or {pending: true}",
	keys:    []string{"value", "env", "secret", "pending", "purpose"},
	hints:   synonyms(map[string]string{"value": "default", "purpose": "description prompt", "secret": "sensitive"}),
	private: true,
}

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

const nameRule = "use letters, digits, _, - and ., without spaces or braces"

func (r *reader) readInputs(v value) map[string]Input {
	if v.kind == emptyNode || v.isNull() {
		return nil
	}
	if v.kind != mapNode {
		r.fail(v, "expected a map from names to texts, as in `inputs: {title: Hello}`")
		r.names = nil // or every use would be reported too
		return nil
	}
	var inputs map[string]Input
	for _, e := range v.entries {
		if !validName.MatchString(e.key) {
			// Not shown: `password:hunter2` without its space is all key.
			r.fail(value{path: v.path, line: e.line}, "not a name for an input; %s, and put a space after the colon", nameRule)
			continue
		}
		f := v.child(e)
		if _, twice := inputs[e.key]; twice {
			r.fail(f, "the input is given twice; remove one")
		}
		if inputs == nil {
			inputs = map[string]Input{}
		}
		inputs[e.key] = r.input(f)
		r.inputs[e.key] = true
		if r.names != nil {
			r.names[e.key] = true
		}
	}
	// Longest first, so that a secret within another leaves no part of it.
	slices.SortFunc(r.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return inputs
}

func (r *reader) input(v value) (in Input) {
	if v.kind == scalarNode {
		return Input{Value: v.text}
	}
	fields, clean := r.fields(v, inputShape)
	var hasValue, public bool
	for _, f := range fields {
		switch f.key {
		case "value":
			in.Value, _ = r.text(f)
			hasValue = true
		case "env":
			var ok bool
			if in.Env, ok = r.words(f, "the name of an environment variable"); ok && !envName.MatchString(in.Env) {
				r.fail(f, "expected the name of an environment variable, without $ or braces, as in {env: SHOP_PASSWORD}")
			}
		case "secret":
			in.Secret = r.boolean(f)
			public = !in.Secret
		case "pending":
			in.Pending = r.boolean(f)
		case "purpose":
			in.Purpose, _ = r.text(f)
		}
	}
	switch {
	case hasValue && in.Env != "":
		r.fail(v, "both `value` and `env` are given; keep one (--input overrides either)")
	case hasValue && in.Pending:
		r.fail(v, "an input with a `value` is not `pending`; keep one")
	case public && in.Env != "":
		r.fail(v, "an input from `env` is always secret; remove `secret`, or pass the text with --input")
	case !hasValue && in.Env == "":
		in.Pending = true
	}
	in.Secret = in.Secret || in.Env != ""
	if secret := strings.TrimSpace(in.Value); secret != "" && (in.Secret || !clean || v.has("secret") && !public) {
		r.secrets = append(r.secrets, secret)
	}
	return in
}
