package delegate

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

// A record is a map of a strict format, in which no type is coerced. Each
// method reads one key, and gives its default if it is absent or mistaken.
type record struct {
	r      *source.Reader
	at     source.Value
	fields map[string]source.Value
}

// readRecord reads a map with these keys. A required one ends in "!".
func readRecord(r *source.Reader, v source.Value, keys string) record {
	o := record{r, v, map[string]source.Value{}}
	s := source.Shape{What: "an object", Keys: strings.Fields(strings.ReplaceAll(keys, "!", ""))}
	fields, clean := r.Fields(v, s)
	for _, f := range fields {
		o.fields[f.Key] = f
	}
	for key := range strings.FieldsSeq(keys) {
		if key, required := strings.CutSuffix(key, "!"); required && clean {
			o.need(key, "add it")
		}
	}
	return o
}

func (o record) has(key string) bool { return o.fields[key].Node != nil }

// place is where a key is, or would be.
func (o record) place(key string) source.Value {
	if o.has(key) {
		return o.fields[key]
	}
	return o.at.Child(source.Entry{Key: key, Line: o.at.Line, Value: &source.Node{}})
}

func (o record) fail(key, format string, args ...any) { o.r.Fail(o.place(key), format, args...) }

func (o record) need(key, why string) bool {
	if !o.has(key) && o.at.Kind == source.MapNode {
		o.fail(key, "`%s` is missing; %s", key, why)
	}
	return o.has(key)
}

func strictText(r *source.Reader, v source.Value, least, most int) string {
	switch n := utf8.RuneCountInString(v.Text); {
	case v.Kind != source.ScalarNode || v.IsBool() || v.IsNumber():
		r.Fail(v, "expected a string; put it in quotes")
	case least > 0 && contract.Blank(v.Text):
		r.Fail(v, "the text is empty; write %d to %d characters", least, most)
	case n < least || n > most:
		r.Fail(v, "it has %d characters; write %d to %d", n, least, most)
	default:
		return v.Text
	}
	return ""
}

func (o record) text(key string, least, most int) string {
	if !o.has(key) {
		return ""
	}
	return strictText(o.r, o.fields[key], least, most)
}

func strictWord(r *source.Reader, v source.Value, among []string) string {
	if v.Kind == source.ScalarNode && slices.Contains(among, v.Text) {
		return v.Text
	}
	if near := suggest.Nearest(v.Text, among); near != "" {
		r.Fail(v, "unknown value %s; did you mean `%s`?", r.Show(v.Text), near)
	} else {
		r.Fail(v, "unknown value %s; use %s", r.Show(v.Text), suggest.Choices(among))
	}
	return ""
}

// word reads one of a few words, and is empty for a mistake.
func (o record) word(key, otherwise string, among ...string) string {
	if !o.has(key) {
		return otherwise
	}
	return strictWord(o.r, o.fields[key], among)
}

func (o record) flag(key string) bool {
	if o.has(key) && !o.fields[key].IsBool() {
		o.fail(key, "expected true or false, without quotes")
	}
	return o.has(key) && strings.EqualFold(o.fields[key].Text, "true")
}

func (o record) integer(key string, otherwise, least, most int) int {
	if !o.has(key) {
		return otherwise
	}
	n, err := strconv.Atoi(o.fields[key].Text)
	if err != nil || !o.fields[key].Bare || n < least || n > most {
		o.fail(key, "expected a whole number from %d to %d, without quotes", least, most)
		return otherwise
	}
	return n
}

func (o record) list(key string, least, most int) []source.Value {
	if !o.has(key) {
		return nil
	}
	if f := o.fields[key]; f.Kind != source.ListNode || len(f.Items) < least || len(f.Items) > most {
		o.fail(key, "expected a list of %d to %d items", least, most)
		return nil
	}
	return o.fields[key].List()
}

// child reads the map at a key; one that is absent has no keys.
func (o record) child(key, keys string) record {
	if !o.has(key) {
		return record{r: o.r, at: o.place(key)}
	}
	return readRecord(o.r, o.fields[key], keys)
}
