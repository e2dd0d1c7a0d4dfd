package desktop_test

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// patient is added to each contract here, as these programs are slow on a busy machine.
const patient = "\ntimeout: 90s\nbudget: {seconds: 600}\n"

// use runs a contract in a program that has never run before. DIR in it is the working folder.
func (b bench) use(t *testing.T, program, contract string) testkit.Outcome {
	t.Helper()
	testkit.Program(t, program)
	return b.Run(t, strings.ReplaceAll(contract, "DIR", b.Work)+patient)
}

// inOpenDocument returns the first group of each match in a saved document's content.
func inOpenDocument(t *testing.T, path, pattern string) (found []string) {
	t.Helper()
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	file, err := archive.Open("content.xml")
	must(t, err)
	data, err := io.ReadAll(file)
	must(t, err)
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(data), -1) {
		var text string
		must(t, xml.Unmarshal([]byte("<p>"+match[1]+"</p>"), &text))
		found = append(found, text)
	}
	return found
}

func wantEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}

func TestWriter(t *testing.T) {
	b := newBench(t)
	o := b.use(t, "libreoffice", `
goal: Write a letter and save it
start: {launch: [libreoffice, --writer]}
scope: {read: [.]}
steps:
  - {fill: Document, value: "Dear Zoë,\n\nthe \"bolts\" came -- all 12.\nRegards"}
  - {type: {focused: true}, value: ",\nAda"}
  - {read: Document, as: letter}
  - click: Save As
  - {fill: Name, value: DIR/letter.odt}
  - {click: Save, effect: submit, expect: {title: letter.odt}}
success: [{file: letter.odt}, {absent: Error}]`).Want(t, "")
	want := []string{"Dear Zoë,", "", `the "bolts" came -- all 12.`, "Regards,", "Ada"}
	wantEqual(t, "the paragraphs", inOpenDocument(t, filepath.Join(b.Work, "letter.odt"), `<text:p [^>/]*(?:/>|>(.*?)</text:p>)`), want)
	wantEqual(t, "the letter", o.Outputs["letter"], strings.Join(want, "\n"))
	wantIn(t, strings.Join(o.Notes, "\n"), "opened menuitem 'File'")
}

func TestWriterAppendsToALongDocument(t *testing.T) {
	b := newBench(t)
	var lines []string
	for i := range 200 {
		lines = append(lines, fmt.Sprint("Clause ", i))
	}
	text := strings.Join(lines, "\n")
	must(t, os.WriteFile(filepath.Join(b.Work, "terms.txt"), []byte(text), 0o600))
	o := b.use(t, "libreoffice", `
goal: Sign the terms
start: {launch: [libreoffice, --writer, terms.txt]}
steps:
  - {fill: Document, value: "\nSigned, Ada", append: true}
  - press: Control+Home
  - {click: Edit, effect: submit, expect: {exists: Select All}}
  - press: Escape
  - {read: Document, as: terms}
success: {title: terms.txt}`).Want(t, "")
	wantEqual(t, "the terms", o.Outputs["terms"], text+"\nSigned, Ada")
}

func TestCalc(t *testing.T) {
	b := newBench(t)
	o := b.use(t, "libreoffice", `
goal: Add two numbers and save the sheet
start: {launch: [libreoffice, --calc]}
scope: {read: [.]}
steps:
  - {fill: A1, value: 12}
  - {fill: A3, value: "=SUM(A1:A2)"}
  - {fill: A2, value: 30.5}
  - {read: A3, as: sum}
  - {read: "A2:B3", as: range}
  - click: File
  - click: Save As
  - {fill: Name, value: DIR/sums.ods}
  - {click: Save, effect: submit, expect: {title: sums.ods}}
success: [{file: sums.ods}, {value: 42.5, in: A3}, {absent: {role: dialog}}, {absent: {role: button, name: Cancel}}]`).Want(t, "")
	saved := filepath.Join(b.Work, "sums.ods")
	wantEqual(t, "the values", inOpenDocument(t, saved, `office:value="(.*?)"`), []string{"12", "30.5", "42.5"})
	wantEqual(t, "the formulas", inOpenDocument(t, saved, `table:formula="(.*?)"`), []string{"of:=SUM([.A1:.A2])"})
	wantEqual(t, "what was read", o.Outputs, map[string]any{"sum": "42.5", "range": []any{map[string]any{"A": "30.5", "B": ""}, map[string]any{"A": "42.5", "B": ""}}})

	for _, condition := range []string{`{not: {text: "30.5"}}`, `{absent: "30.5"}`, `{not: {exists: "30.5"}}`} {
		b.cannotKnow(t, "sums.ods", condition)
	}

	// Calc closes the bracket, and so holds another formula than the step's from beyond the colon.
	o = b.Run(t, `{goal: Add, start: {window: sums.ods}, timeout: 1m, steps: [{type: C1, value: "=SUM(A1:A2"}], success: {title: sums}}`).Want(t, api.ValueRejected)
	wantIn(t, o.Message, `holds "=SUM(A1:A2)"`)

	o = b.Run(t, `{goal: Note, start: {window: sums.ods}, timeout: 1m, inputs: {note: "=1+1"}, steps: [{fill: B1, value: "{{note}}"}], success: {title: sums}}`).Want(t, api.ValueRejected)
	wantIn(t, o.Message, "as a formula")

	o = b.Run(t, `{goal: Divide, start: {window: sums.ods}, timeout: 1m, steps: [{fill: B2, value: "=A1/0"}, {read: "A1:B2", as: cells}], success: {title: sums}}`)
	wantIn(t, o.Message, "the formula in B2 gives no text")
	b.cannotKnow(t, "sums.ods", `{not: {text: DIV, in: B2}}`)
}

func TestGnomeTextEditor(t *testing.T) {
	b := newBench(t)
	b.use(t, "gnome-text-editor", `
goal: Write a note and save it
start: {launch: [gnome-text-editor]}
scope: {read: [.]}
steps:
  - {fill: {role: textbox}, value: "The bolts came.\nAll 12 ✓"}
  - click: Save As
  - {fill: Name, value: DIR/note.txt}
  - {click: Save, effect: submit, expect: {title: note.txt}}
success: [{file: note.txt}, {absent: Could Not Open File}]`).Want(t, "")
	wantFile(t, filepath.Join(b.Work, "note.txt"), "The bolts came.\nAll 12 ✓\n")
}

func TestKeePassXC(t *testing.T) {
	b := newBench(t)
	vault := filepath.Join(b.Work, "vault.kdbx")
	cli := func(args ...string) string {
		cmd := b.desktop.Command(t, "keepassxc-cli", args...)
		cmd.Stdin = strings.NewReader("open sesame\nopen sesame\n")
		said, _ := cmd.CombinedOutput() // it fails while the file is being replaced
		return string(said)
	}
	cli("db-create", "--set-password", "--decryption-time", "100", vault)
	b.use(t, "keepassxc", `
goal: Add a login to the password database
start: {launch: [keepassxc, vault.kdbx]}
steps:
  - {fill: Password, value: open sesame}
  - click: Unlock
  - click: New Entry
  - {fill: Title, value: Bolt shop}
  - {fill: Username, value: ada}
  - {fill: Password, value: "s3cr3t ✓"}
  - {click: OK, effect: submit, expect: {text: Bolt shop}}
success: {text: Bolt shop}`).Want(t, "")
	eventually(t, "the database to save itself", func() bool { return strings.Contains(cli("ls", vault), "Bolt shop") })
	wantIn(t, cli("show", "--show-protected", vault, "Bolt shop"), "UserName: ada\n", "Password: s3cr3t ✓\n")
}

// TestChromiumAsAProgram stands for Electron, which is built on it.
func TestChromiumAsAProgram(t *testing.T) {
	b := newBench(t)
	b.Write(t, "note.html", `<title>Notes</title><label>Subject <input id=subject value=Old></label><label><input type=checkbox id=urgent> Urgent</label>
		<button onclick="document.title = ['Saved', subject.value, urgent.checked].join(' ')">Save note</button>`)
	b.use(t, testkit.Browser(t, true), `
goal: Save a note
start:
  launch: [`+testkit.Browser(t, true)+`, --force-renderer-accessibility, --no-sandbox, --no-first-run, --password-store=basic,
    --disable-background-networking, "--host-resolver-rules=MAP * ~NOTFOUND", --user-data-dir=DIR/profile, "--app=file://DIR/note.html"]
steps:
  - {fill: Subject, value: Bolts}
  - check: Urgent
  - {click: Save note, effect: submit, expect: {title: Saved}}
success: {title: Saved Bolts true}`).Want(t, "")
}
