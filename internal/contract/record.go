package contract

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A record is a map of a strict format, in which no type is coerced. Each
// method reads one key, and gives its default if it is absent or mistaken.
type record struct {
	r      *reader
	at     value
	fields map[string]value
}

// record reads a map with these keys. A required one ends in "!".
func (r *reader) record(v value, keys string) record {
	o := record{r, v, map[string]value{}}
	s := shape{what: "an object", keys: strings.Fields(strings.ReplaceAll(keys, "!", ""))}
	fields, clean := r.fields(v, s)
	for _, f := range fields {
		o.fields[f.key] = f
	}
	for key := range strings.FieldsSeq(keys) {
		if key, required := strings.CutSuffix(key, "!"); required && clean {
			o.need(key, "add it")
		}
	}
	return o
}

func (o record) has(key string) bool { return o.fields[key].node != nil }

// place is where a key is, or would be.
func (o record) place(key string) value {
	if o.has(key) {
		return o.fields[key]
	}
	return o.at.child(entry{key, o.at.line, &node{}})
}

func (o record) fail(key, format string, args ...any) { o.r.fail(o.place(key), format, args...) }

func (o record) need(key, why string) bool {
	if !o.has(key) && o.at.kind == mapNode {
		o.fail(key, "`%s` is missing; %s", key, why)
	}
	return o.has(key)
}

func (v value) isNumber() bool {
	_, err := strconv.ParseFloat(v.text, 64)
	return v.bare && err == nil && strings.ContainsAny(v.text, "0123456789")
}

func (r *reader) strictText(v value, least, most int) string {
	switch n := utf8.RuneCountInString(v.text); {
	case v.kind != scalarNode || v.isBool() || v.isNumber():
		r.fail(v, "expected a string; put it in quotes")
	case least > 0 && blank(v.text):
		r.fail(v, "the text is empty; write %d to %d characters", least, most)
	case n < least || n > most:
		r.fail(v, "it has %d characters; write %d to %d", n, least, most)
	default:
		return v.text
	}
	return ""
}

func (o record) text(key string, least, most int) string {
	if !o.has(key) {
		return ""
	}
	return o.r.strictText(o.fields[key], least, most)
}

func (r *reader) strictWord(v value, among []string) string {
	if v.kind == scalarNode && slices.Contains(among, v.text) {
		return v.text
	}
	if near := nearest(v.text, among); near != "" {
		r.fail(v, "unknown value %s; did you mean `%s`?", r.show(v.text), near)
	} else {
		r.fail(v, "unknown value %s; use %s", r.show(v.text), choices(among))
	}
	return ""
}

// word reads one of a few words, and is empty for a mistake.
func (o record) word(key, otherwise string, among ...string) string {
	if !o.has(key) {
		return otherwise
	}
	return o.r.strictWord(o.fields[key], among)
}

func (o record) flag(key string) bool {
	if o.has(key) && !o.fields[key].isBool() {
		o.fail(key, "expected true or false, without quotes")
	}
	return o.has(key) && strings.EqualFold(o.fields[key].text, "true")
}

func (o record) integer(key string, otherwise, least, most int) int {
	if !o.has(key) {
		return otherwise
	}
	n, err := strconv.Atoi(o.fields[key].text)
	if err != nil || !o.fields[key].bare || n < least || n > most {
		o.fail(key, "expected a whole number from %d to %d, without quotes", least, most)
		return otherwise
	}
	return n
}

func (o record) list(key string, least, most int) []value {
	if !o.has(key) {
		return nil
	}
	if f := o.fields[key]; f.kind != listNode || len(f.items) < least || len(f.items) > most {
		o.fail(key, "expected a list of %d to %d items", least, most)
		return nil
	}
	return o.fields[key].list()
}

// child reads the map at a key; one that is absent has no keys.
func (o record) child(key, keys string) record {
	if !o.has(key) {
		return record{r: o.r, at: o.place(key)}
	}
	return o.r.record(o.fields[key], keys)
}
