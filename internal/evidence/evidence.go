// Package evidence is what a recording keeps beside its contract: when and
// where each control was used, what stood around it, and how it looked.
//
// The contract alone says what is done. Evidence only helps to find a control
// again, so a step that has none, or was edited, still runs.
package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Version is the newest version of the format. Its JSON tags never change.
const Version = 1

// A File is the evidence of one recording.
type File struct {
	Version  int       `json:"version"`
	Recorded time.Time `json:"recorded"`
	Steps    []Step    `json:"steps"`
	// End is what was on show after the last step.
	End Screen `json:"end,omitzero"`
}

// A Step is the evidence of one step.
type Step struct {
	Op contract.Op `json:"op"`
	// PauseMS is the time since the step before began.
	PauseMS int64 `json:"pause_ms"`
	// Screen is what was on show just before it.
	Screen Screen `json:"screen,omitzero"`
	// Controls is by the key that names each: target, in or to.
	Controls map[string]*Control `json:"controls,omitempty"`
}

// A Screen is a window's state. It holds no field's value.
type Screen struct {
	URL      string  `json:"url,omitempty"`
	Title    string  `json:"title,omitempty"`
	Controls []Brief `json:"controls,omitempty"`
}

// OnDesktop reports whether the screen is a program's, and no page.
func (s Screen) OnDesktop() bool { return strings.HasPrefix(s.URL, contract.ProgramURL("")) }

// A Brief stands for all the controls of one role and name.
type Brief struct {
	Role  string `json:"role"`
	Name  string `json:"name"`
	State string `json:"state,omitempty"`
}

// A Control is the control that a person used.
type Control struct {
	// Target is how the contract names it, which ties the two together.
	Target contract.Target `json:"target"`
	// WholeRow means that Target's `within` was the whole of a text, not a part of one.
	WholeRow bool `json:"whole_row,omitempty"`

	Role    string       `json:"role"`
	Field   ui.FieldKind `json:"field,omitempty"`
	Name    string       `json:"name"`
	Labels  []string     `json:"labels,omitempty"`
	Keys    []string     `json:"keys,omitempty"`
	Href    string       `json:"href,omitempty"`
	Submits bool         `json:"submits,omitempty"`

	// Context is the words of its row or section; Before and After, the names of the controls beside it.
	Context string `json:"context,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	// Order is its place, from 1, among the Of controls of its role in that context.
	Order int `json:"order,omitempty"`
	Of    int `json:"of,omitempty"`

	// Box and Point, where it was pressed, are measured from the corner of the page.
	Box   ui.Box     `json:"box"`
	Point [2]float64 `json:"point"`
	// Crop is a grey PNG of Box, with one pixel to each of its units.
	Crop []byte `json:"crop,omitempty"`
}

// Targets returns a step's targets, by the keys of Step.Controls.
func Targets(step *contract.Step) map[string]**contract.Target {
	return map[string]**contract.Target{"target": &step.Target, "in": &step.In, "to": &step.To}
}

// PathFor is where the evidence of a contract's file is kept.
func PathFor(contractPath string) string {
	return strings.TrimSuffix(contractPath, filepath.Ext(contractPath)) + ".evidence.json"
}

// Load reads a file of evidence. It returns nil if there is none.
func Load(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the recording's evidence: %w", err)
	}
	file, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return file, nil
}

// Parse reads evidence. Its error completes a sentence about the file.
func Parse(data []byte) (*File, error) {
	var file File
	err := json.Unmarshal(data, &file)
	switch {
	case file.Version > Version:
		return nil, fmt.Errorf("has version %d, and this errand reads up to %d; install a newer errand, or use `errand run`, which needs no evidence", file.Version, Version)
	case err != nil || file.Version < 1:
		return nil, errors.New("is damaged, or is not a recording's evidence; record again, or use `errand run`, which needs no evidence")
	}
	return &file, nil
}

// Encode writes one step a line, so that a change to it is a small diff.
func (f *File) Encode() []byte {
	steps := make([]string, len(f.Steps))
	for i, step := range f.Steps {
		line, _ := json.Marshal(step) // it holds only plain values
		steps[i] = string(line)
	}
	end, _ := json.Marshal(f.End) // likewise
	return fmt.Appendf(nil, "{\"version\": %d, \"recorded\": %q, \"steps\": [\n%s\n], \"end\": %s}\n", f.Version, f.Recorded.UTC().Format(time.RFC3339), strings.Join(steps, ",\n"), end)
}

// Align returns the evidence of each of a contract's steps, or nil for one that
// has none. Steps may have been added, removed, or turned to another row.
func (f *File) Align(steps []contract.Step) []*Step {
	aligned := make([]*Step, len(steps))
	if f == nil {
		return aligned
	}
	// The longest common subsequence, with a step that is unchanged worth more than one in another row.
	worth := make([][]int, len(steps)+1)
	for i := range worth {
		worth[i] = make([]int, len(f.Steps)+1)
	}
	for i := len(steps) - 1; i >= 0; i-- {
		for j := len(f.Steps) - 1; j >= 0; j-- {
			worth[i][j] = max(worth[i+1][j], worth[i][j+1], worth[i+1][j+1]+f.Steps[j].likeness(steps[i]))
		}
	}
	for i, j := 0, 0; i < len(steps) && j < len(f.Steps); {
		switch like := f.Steps[j].likeness(steps[i]); {
		case like > 0 && worth[i][j] == worth[i+1][j+1]+like:
			aligned[i] = &f.Steps[j]
			i, j = i+1, j+1
		case worth[i][j] == worth[i+1][j]:
			i++
		default:
			j++
		}
	}
	return aligned
}

// family lets a box that was ticked be unticked, and a text that was filled be typed.
var family = map[contract.Op]contract.Op{contract.Uncheck: contract.Check, contract.Type: contract.Fill}

func (s Step) likeness(step contract.Step) int {
	if s.Op != step.Op && family[s.Op] != step.Op && family[step.Op] != s.Op {
		return 0
	}
	likeness := 3
	for key, target := range Targets(&step) {
		switch control := s.Controls[key]; {
		case control == nil && *target == nil:
		case control == nil || *target == nil:
			return 0
		case control.Target.String() == (*target).String():
		case placeless(control.Target) == placeless(**target):
			likeness = 2
		default:
			return 0
		}
	}
	return likeness
}

func placeless(t contract.Target) contract.Target {
	t.Name, t.Text, t.Within = t.Name+t.Text, "", nil
	return t
}
