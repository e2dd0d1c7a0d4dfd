package install

import (
	"fmt"
	"path/filepath"
	"strings"
)

const (
	noteBegin = "<!-- errand:begin (managed by `errand install codex`) -->"
	noteEnd   = "<!-- errand:end -->"

	routingNote = noteBegin + `
## Browser tasks

For work in a web page that has no simpler API or command, use the errand skill and give the whole
task to the errand MCP server's run_task in one call. Drive a browser step by step only if errand
cannot finish the task or the user asks for that.
` + noteEnd + "\n"

	agentsFile   = "AGENTS.md"
	overrideFile = "AGENTS.override.md"
)

// A noteFile is a file of standing instructions, split around errand's note.
type noteFile struct {
	*file
	before, note, after string
}

func openNote(p *plan, path string) (noteFile, error) {
	f, err := p.open(path)
	if err != nil {
		return noteFile{}, err
	}
	n, ok := splitNote(f.text)
	if !ok {
		return n, fmt.Errorf("%s has errand:begin and errand:end markers that do not make one pair; delete errand's note and its markers, then run this again", path)
	}
	n.file = f
	return n, nil
}

// splitNote takes only whole lines as markers, so that prose may mention them.
func splitNote(text string) (n noteFile, ok bool) {
	var begins, ends []int
	offset := 0
	for line := range strings.Lines(text) {
		switch marker := strings.TrimSpace(line); {
		case strings.HasPrefix(marker, "<!-- errand:begin"):
			begins = append(begins, offset)
		case marker == noteEnd:
			ends = append(ends, offset+len(line))
		}
		offset += len(line)
	}
	if begins == nil && ends == nil {
		return noteFile{before: text}, true
	}
	if len(begins) != 1 || len(ends) != 1 || ends[0] <= begins[0] {
		return n, false
	}
	return noteFile{before: text[:begins[0]], note: text[begins[0]:ends[0]], after: text[ends[0]:]}, true
}

func (n noteFile) without(at placement) string {
	return closeGap(n.before, n.after, lineEnding(n.note), at)
}

// check refuses a note that is neither the recorded one nor the current one.
func (n noteFile) check(record *noteRecord) error {
	if sum := digest(n.note); n.note == "" || sum == digest(routingNote) || record != nil && sum == record.SHA256 {
		return nil
	}
	return fmt.Errorf("errand's note in %s was edited; move your text outside the errand:begin and errand:end markers, delete them and what is between them, then run this again", n.path)
}

func addNote(p *plan, h host, m *manifest) error {
	if h.name != codex || h.repl {
		return nil
	}
	override, err := openNote(p, filepath.Join(h.dir, overrideFile))
	if err != nil {
		return err
	}
	// Codex skips a blank override. A note there would hide the user's AGENTS.md.
	name := agentsFile
	if strings.TrimSpace(override.before+override.after) != "" {
		name = overrideFile
	}
	if m.Note != nil && m.Note.File != name {
		if err := removeNote(p, h, m.Note); err != nil {
			return err
		}
		m.Note = nil
	}
	n, err := openNote(p, filepath.Join(h.dir, name))
	if err != nil {
		return err
	}
	if err := n.check(m.Note); err != nil {
		return err
	}
	if m.Note == nil {
		m.Note = &noteRecord{File: name}
	}
	m.Note.SHA256 = digest(routingNote)
	switch {
	case n.note == "":
		m.Note.placement = placement{Created: !n.exists}
		return p.write(n.file, appendBlock(n.text, routingNote, &m.Note.placement), "add", partNote)
	case digest(n.note) != m.Note.SHA256:
		return p.write(n.file, n.before+styled(routingNote, n.text)+n.after, "update", partNote)
	}
	return nil
}

func removeNote(p *plan, h host, record *noteRecord) error {
	if record == nil {
		return nil
	}
	n, err := openNote(p, filepath.Join(h.dir, filepath.Base(record.File)))
	if err != nil || n.note == "" {
		return err
	}
	if err := n.check(record); err != nil {
		return err
	}
	return p.take(n.file, n.without(record.placement), record.Created, partNote)
}
