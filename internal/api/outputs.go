package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/outline"
)

// OutputTokens is about the most of a task's outputs, or of what a script prints, that goes to a model.
const OutputTokens = 4000

// Overflow says where the whole of what was cut short is.
type Overflow struct {
	File  string `json:"file,omitempty"`
	Bytes int    `json:"bytes"`
	// Items has the whole length of each list that was cut.
	Items map[string]int `json:"items,omitempty"`
	// Problem is why there is no file.
	Problem string `json:"problem,omitempty"`
}

func outputsFolder(home string) string { return filepath.Join(home, "outputs") }

// Keep writes what is too long for a model to a file of that name, which lasts as long as the journal keeps a task.
func (c *Client) Keep(name string, whole []byte) *Overflow {
	file := filepath.Join(outputsFolder(c.Home), name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), atomicfile.Write(file, whole, 0o600)); err != nil {
		return &Overflow{Bytes: len(whole), Problem: err.Error()}
	}
	return &Overflow{File: file, Bytes: len(whole)}
}

// PruneOutputs removes the files that were last written before the cutoff.
func PruneOutputs(home string, cutoff time.Time) {
	files, _ := os.ReadDir(outputsFolder(home)) // then there are none
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.ModTime().Before(cutoff) {
			_ = os.Remove(filepath.Join(outputsFolder(home), file.Name()))
		}
	}
}

// ForModel returns the result with only the first part of long outputs, and the whole in a file.
func (c *Client) ForModel(result Result) Result {
	if fits(result.Outputs, OutputTokens) {
		return result
	}
	result.OutputsCut = c.Keep(result.TaskID+".json", compact(result.Outputs))
	result.OutputsCut.Items = map[string]int{}
	// The short ones come first, and leave what they do not need to the long ones.
	sizes := map[string]int{}
	for name, value := range result.Outputs {
		sizes[name] = len(compact(value))
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[a]-sizes[b], cmp.Compare(a, b)) })
	shown, room := map[string]any{}, OutputTokens
	for i, name := range names {
		whole := result.Outputs[name]
		shown[name] = firstPart(whole, room/(len(names)-i))
		room -= outline.Tokens(string(compact(shown[name])))
		if list, ok := whole.([]any); ok && len(shown[name].([]any)) < len(list) {
			result.OutputsCut.Items[name] = len(list)
		}
	}
	result.Outputs = shown
	return result
}

// firstPart is a text's beginning, or a list's first items, each of them whole.
func firstPart(value any, tokens int) any {
	if fits(value, tokens) {
		return value
	}
	switch v := value.(type) {
	case string:
		return FirstPart(v, tokens) + "…"
	case []any:
		return v[:sort.Search(min(len(v), tokens), func(n int) bool { return !fits(v[:n+1], tokens) })]
	}
	return FirstPart(string(compact(value)), tokens) + "…"
}

// mostTokenBytes spares a long text the counting.
const mostTokenBytes = 12

// FirstPart is as much of a text as takes so many tokens.
func FirstPart(text string, tokens int) string {
	end := sort.Search(min(len(text), tokens*mostTokenBytes), func(n int) bool { return outline.Tokens(text[:n+1]) > tokens })
	return strings.ToValidUTF8(text[:end], "")
}

func fits(value any, tokens int) bool {
	data := compact(value)
	return len(data) <= tokens*mostTokenBytes && outline.Tokens(string(data)) <= tokens
}

func compact(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return data.Bytes()
}
