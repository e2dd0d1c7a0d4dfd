package batch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/errand-gui/errand/internal/batch/ledger"
)

const january = "Rent for January\nname,amount,note\nAda,1200,\nBo,900,late\n"

func afterJanuary(t *testing.T) *desk {
	t.Parallel()
	d := newDesk(t)
	d.write("rows.csv", january)
	d.want(t, Spec{}, "[Ada Bo] Sent 2 rows")
	return d
}

func (d *desk) replace(name, old, with string) {
	d.write(name, strings.ReplaceAll(d.read(name), old, with))
}

func TestHarmlessEditsNeedNoQuestion(t *testing.T) {
	for name, edit := range map[string]func(d *desk) Spec{
		"sorted, and saved otherwise": func(d *desk) Spec {
			d.write("rows.csv", "\ufeff AMOUNT ;Name;more\r\n900;Bo;x\r\n1200;Ada;y\r\n")
			return Spec{}
		},
		"saved as a workbook": func(d *desk) Spec {
			d.save("rows.xlsx", []string{"name", "amount"}, []string{"Ada", "1200"}, []string{"Bo", "900"})
			return Spec{Rows: "rows.xlsx"}
		},
		"moved": func(d *desk) Spec {
			check(os.Rename(d.path("rows.csv"), d.path("rent.csv")))
			return Spec{Rows: "rent.csv"}
		},
		"a column renamed": func(d *desk) Spec {
			d.replace("rows.csv", "name,", "payee,")
			d.replace("task.yaml", "{{name}}", "{{payee}}")
			return Spec{}
		},
		"some hours later":    func(d *desk) Spec { d.wait(8 * time.Hour); return Spec{} },
		"the contract copied": func(d *desk) Spec { d.write("copy.yaml", pay); return Spec{Contract: "copy.yaml"} },
		"a step mended":       func(d *desk) Spec { d.replace("task.yaml", "click: Pay", "click: Pay now"); return Spec{} },
	} {
		t.Run(name, func(t *testing.T) {
			d := afterJanuary(t)
			d.want(t, edit(d), "[] Nothing was sent", "2 sent before", "from "+d.path("rows.csv"))
		})
	}
}

func TestOtherWorkIsAskedAbout(t *testing.T) {
	const login = "{goal: Sign in, start: https://bank.example/, steps: [{fill: User, value: live}], success: [{text: Hello}]}"
	for why, edit := range map[string]func(d *desk) Spec{
		`the title above the header was "Rent for January"`: func(d *desk) Spec { d.replace("rows.csv", "January", "February"); return Spec{} },
		"the file was":                          func(d *desk) Spec { d.write("february.csv", january); return Spec{Rows: "february.csv"} },
		"the site was https://bank.example":     func(d *desk) Spec { d.replace("task.yaml", "bank.", "live.bank."); return Spec{} },
		"the start was":                         func(d *desk) Spec { d.replace("task.yaml", "/pay", "/live/pay"); return Spec{} },
		"the goal was":                          func(d *desk) Spec { d.replace("task.yaml", "a payment", "a refund"); return Spec{} },
		"the sign-in was different":             func(d *desk) Spec { d.write("login.yaml", login); return Spec{Setup: "login.yaml"} },
		"another account":                       func(d *desk) Spec { d.write("task.yaml", pay+"session: live\n"); return Spec{} },
		"the steps entered other fixed values":  func(d *desk) Spec { d.replace("task.yaml", "{{name}}", "{{name}} (February)"); return Spec{} },
		"the contract took other columns":       func(d *desk) Spec { d.replace("task.yaml", "{{name}}", "{{name}} {{note}}"); return Spec{} },
		"another day's or month's work":         func(d *desk) Spec { d.wait(day); return Spec{} },
		"the batch was":                         func(*desk) Spec { return Spec{Name: "March"} },
		"cells that are not sent were differen": func(d *desk) Spec { d.replace("rows.csv", "late", "February"); return Spec{} },
	} {
		t.Run(why+", and is the same", func(t *testing.T) {
			d := afterJanuary(t)
			spec := edit(d)
			for range 2 {
				d.want(t, spec, "? nothing was sent", why, `line 4 ("Bo", "900"`, "from "+d.path("rows.csv"))
			}
			d.want(t, spec.with(AcceptSame), "[] Nothing was sent")
			d.want(t, spec, "[] Nothing was sent")
		})
		t.Run(why+", and is new", func(t *testing.T) {
			d := afterJanuary(t)
			spec := edit(d)
			unnamed := spec
			spec.Name, spec.Limit, unnamed.Name = "February", 1, ""
			d.want(t, spec.with(AcceptNew), "[Ada]")
			d.want(t, unnamed, "[Bo]")
			d.want(t, spec.with(AcceptNew), "[]")
		})
	}
}

func TestATableThatWasLeftMayBeAnotherRound(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("rows.csv", january+"Cy,70,\nDee,,\n")
	d.replace("task.yaml", "text: Paid", `text: "{{amount}}"`)
	d.want(t, Spec{Limit: 1}, "[Ada]")
	d.wait(3 * day)
	d.want(t, Spec{Limit: 1}, "[Bo]")
	d.wait(7 * day)
	for _, spec := range []Spec{{}, Spec{}.with(AcceptRows), Spec{}.with(AcceptContract)} {
		d.want(t, spec, "?", "has been left", "sends 1 row", "sends 3 rows")
	}
	d.want(t, Spec{}.with(AcceptSame), "[Cy]")
	d.want(t, Spec{}, "[]", "1 failed")
	d.wait(day)
	d.want(t, Spec{}, "?", "has been left")
}

func TestARowThatWasMovedAndCorrectedIsAskedAbout(t *testing.T) {
	for name, other := range map[string]Spec{"table": Spec{Rows: "other.csv"}.with(AcceptRows), "batch": Spec{Rows: "other.csv", Name: "other"}.with(AcceptNew)} {
		for _, corrected := range []string{"Bob,900", "Bo,950"} {
			t.Run(name+" "+corrected, func(t *testing.T) {
				d := afterJanuary(t)
				d.write("other.csv", "name,amount\nCy,900\n")
				d.want(t, other, "[Cy]")
				other := other.with()
				d.replace("other.csv", "Cy,900\n", "Cy,900\nDee,5\n")
				d.want(t, other, "[Dee]")
				d.replace("rows.csv", "Bo,900,late\n", "")
				d.replace("other.csv", "Dee,5", "Dee,5\n"+corrected)
				d.want(t, other, "?", "is like what was line 4")
				d.want(t, other.with(AcceptSame), "[]", "1 changed")
				d.want(t, other, "?")
			})
		}
	}
}

func TestNoValueCanBeGuessedFromTheLedgerAlone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.restore("")
	d.write("rows.csv", january)
	d.want(t, Spec{}.with(AcceptRows), "[Ada Bo]")
	stored := []byte(d.read("home/batches/ledger.db"))
	for _, cell := range []string{"name\x00Bo", "amount\x00900", "name\x00Failed"} {
		if sum := sha256.Sum256([]byte(cell)); bytes.Contains(stored, sum[:8]) {
			t.Errorf("the ledger has the plain hash of %q", cell)
		}
	}
	if bytes.Contains(stored, []byte(ledger.Digest(map[string]string{}))) {
		t.Error("the ledger has the plain digest of the shared inputs")
	}
	check(os.Remove(d.path("home/batches/ledger.key")))
	d.want(t, Spec{}, "!", "ledger.key is not the key")
}

func TestARewordedCopyOfTheContractIsAskedAbout(t *testing.T) {
	d := afterJanuary(t)
	d.write("copy.yaml", strings.NewReplacer("a payment", "one payment", "/pay", "/pay/en").Replace(pay))
	d.want(t, Spec{Contract: "copy.yaml"}, "? nothing was sent", "the goal was")
}

func TestAMonthIsNoExtension(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("rents.2027-01", january)
	d.write("rents.2027-02", january)
	d.want(t, Spec{Rows: "rents.2027-01"}, "[Ada Bo]")
	d.want(t, Spec{Rows: "rents.2027-02"}, "? nothing was sent", "the file was")
}

func TestANewNameIsAnAnswerOnlyAfterAQuestion(t *testing.T) {
	d := afterJanuary(t)
	d.replace("rows.csv", "January", "February")
	d.want(t, Spec{Name: "Feb"}, "?")
	d.want(t, Spec{Name: "feb"}, "?")
	d.want(t, Spec{Name: "February"}, "[Ada Bo]")
	d.want(t, Spec{Name: " february"}, "[]")
	d.want(t, Spec{Name: "Month 2"}, "?")
	d.want(t, Spec{}.with(AcceptNew), "!", "needs a name")
}

func TestEachSheetIsItsOwnWork(t *testing.T) {
	t.Parallel()
	d, book := newDesk(t), excelize.NewFile()
	for _, name := range []string{"January", "February"} {
		_, err := book.NewSheet(name)
		check(err)
		for i, row := range [][]any{{"name", "amount"}, {"Ada", 1200}, {"Bo", 900}} {
			check(book.SetSheetRow(name, "A"+string(rune('1'+i)), &row))
		}
	}
	check(book.SaveAs(d.path("rent.xlsx")))
	first, second := Spec{Rows: "rent.xlsx", Sheet: "January"}, Spec{Rows: "rent.xlsx", Sheet: "February"}
	d.want(t, Spec{Rows: "rent.xlsx", Sheet: "January", Limit: 1}, "[Ada]")
	d.want(t, second, "?", `the sheet was "January"`)
	d.want(t, Spec{Rows: "rent.xlsx", Sheet: "February", Name: "February"}, "[Ada Bo]")
	d.want(t, second, "[]", "(sheet February)")
	d.want(t, first, "[Bo]")
}

func TestCorrections(t *testing.T) {
	d := afterJanuary(t)
	d.write("rows.csv", strings.Replace(january, "900", "950", 1)+"Cy,70,\n")
	d.want(t, Spec{}, "?", `line 4 ("Bo", "950") is like what was line 4`, `("Cy", "70")`, "sends nothing", "sends 2 rows", "sends 3 rows")
	d.want(t, Spec{}.with(AcceptSame), "[]", "2 changed")
	d.want(t, Spec{Key: []string{"name"}}, "[Cy]", "1 changed")
	d.want(t, Spec{}, "?")
	b, err := d.prepare(Spec{Key: []string{"name"}})
	check(err)
	s, err := b.Summarize()
	check(err)
	check(b.Close())
	d.want(t, Spec{Key: []string{"name"}, Done: []string{s.Attention[0].TaskID}}, "[]", "3 sent before")
	d.want(t, Spec{}, "[]", "3 sent before")
}

func TestSentRowsMayBeStruckOff(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("rows.csv", "name,amount\nAda,1\nBo,2\n")
	d.want(t, Spec{Limit: 1}, "[Ada]")
	d.write("rows.csv", "name,amount\nBo,2\n")
	d.want(t, Spec{}, "[Bo]")
	d.write("rows.csv", "name,amount\nCy,3\n")
	d.want(t, Spec{}, "?", "Sent, and not in the table")
	d.want(t, Spec{}.with(AcceptRows), "[Cy]")
	d.write("rows.csv", "name,amount\nAda,1\nCy,3\nDee,4\n")
	d.want(t, Spec{}, "[Dee]")
	d.write("other.csv", "name,amount\nEd,5\n")
	d.want(t, Spec{Rows: "other.csv", Name: "others"}, "[Ed]")
}

func TestRowsThatSendTheSameAreCopies(t *testing.T) {
	d := afterJanuary(t)
	d.replace("rows.csv", "note\n", "note\nBo,900,again\nAda,1200,\n")
	d.want(t, Spec{}, "[]", "2 duplicate")
	d.want(t, Spec{Duplicates: SkipDuplicates}, "[]", "1 duplicate, 1 skipped")
	d.want(t, Spec{Duplicates: RunDuplicates}, "[Ada Bo]")
	d.want(t, Spec{}, "[]", "4 sent before")
}

func TestSecretsCount(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("task.yaml", strings.Replace(pay, "fill: Amount", "fill: Password", 1)+"inputs: {key: {secret: true}}\n")
	d.replace("task.yaml", "steps:", "steps:\n  - {fill: Code, value: \"{{key}}\"}")
	d.write("rows.csv", "name,amount,Old password\nAda,first-secret,older-secret\n")
	sandbox := Spec{Inputs: map[string]string{"key": "sandbox-secret"}}
	d.want(t, sandbox, "[Ada]", "amount looks like a password")
	d.want(t, Spec{Inputs: map[string]string{"key": "live-secret"}}, "?", "another account")
	d.replace("rows.csv", "first-", "second-")
	d.want(t, sandbox, "?", `("Ada", "[secret]")`)
	d.want(t, sandbox.with(AcceptRows), "[Ada]")
	d.finish(t, sandbox, Files{Out: "out.csv"})
	kept, err := filepath.Glob(d.path("home/batches/*"))
	check(err)
	for _, file := range append(kept, d.path("out.csv")) {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "-secret") {
			t.Errorf("%s holds a secret", file)
		}
	}
}

// finish writes a batch's files without running it, or returns the refusal.
func (d *desk) finish(t *testing.T, spec Spec, files Files) (refusal string) {
	t.Helper()
	b, err := d.prepare(spec)
	check(err)
	defer b.Close()
	if files.Out = d.path(files.Out); files.Report != "" {
		files.Report = d.path(files.Report)
	}
	if err := b.CheckOwner(files); err != nil {
		return err.Error()
	}
	s, err := b.Summarize()
	check(err)
	check(b.Write(files, d.client.Home, &s))
	return ""
}

func TestOnlyOwnFilesAreReplaced(t *testing.T) {
	d := afterJanuary(t)
	refused := func(spec Spec, files Files, want string) {
		t.Helper()
		if got := d.finish(t, spec, files); !strings.Contains(got, want) || (want == "" && got != "") {
			t.Errorf("%v: got %q, want %q", files, got, want)
		}
	}
	for _, out := range []string{"out.csv", "out.csv", "out.xlsx", "out.xlsx", "out.json", "out.json"} {
		refused(Spec{}, Files{Out: out, Report: "report.html"}, "")
	}
	if got := d.read("out.csv"); !strings.Contains(got, `3,Ada,1200,,completed,sent_before,already sent on 20`) || !strings.Contains(got, "from "+d.path("rows.csv")) {
		t.Errorf("the results are %s", got)
	}
	d.write("saved.csv", strings.ReplaceAll(d.read("out.csv"), ",", ";"))
	refused(Spec{}, Files{Out: "saved.csv"}, "")
	refused(Spec{Name: "February"}.with(AcceptNew), Files{Out: "out.csv"}, "another batch")
	refused(Spec{}, Files{Out: "new.csv", Report: "saved.csv"}, "not the report of a batch")
	d.replace("out.csv", "task_id", "task_id,checked by")
	d.write("customers.csv", "customer,owed\nZed,5\n")
	d.write("customers.jsonl", `{"customer":"Zed"}`)
	for _, out := range []string{"out.csv", "customers.csv", "customers.jsonl"} {
		refused(Spec{}, Files{Out: out}, "something other")
	}
}

// restore gives the desk the ledger that commit 61fe1f3 kept, changed by more statements.
func (d *desk) restore(more string) {
	dump, err := os.ReadFile("testdata/ledger-v1.sql")
	check(err)
	d.onLedger(string(dump) + more)
}

func TestTheLedgerOfVersion1IsKnownWhole(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.restore(fmt.Sprint("UPDATE entries SET updated = ", time.Now().UnixMilli()))
	d.write("task.yaml", strings.Replace(pay, "https://bank.example", "http://127.0.0.1:8431", 1))
	// That version read these amounts as 33.3333333333333, 1234.50 and 0042.
	book, err := os.ReadFile("testdata/rent.xlsx")
	check(err)
	d.write("rent.xlsx", string(book))
	d.want(t, Spec{Rows: "rent.xlsx"}, "[Failed Waiting]", "1 unknown, 2 completed, 3 sent before", "3 rows, on 20")
	d.want(t, Spec{Rows: "rent.xlsx", Name: "rent"}, "[]")
	d.write("next.xlsx", string(book))
	d.want(t, Spec{Rows: "next.xlsx"}, "?", "the file was")
}

func TestANewerLedgerIsRefused(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.restore("PRAGMA user_version = 99")
	d.write("rows.csv", january)
	d.want(t, Spec{}, "!", "install a newer one")
}
