package local_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/choice/labelled"
	"github.com/errand-gui/errand/internal/model/local"
	"github.com/errand-gui/errand/internal/model/local/localtest"
)

var (
	loadOnce sync.Once
	shared   *local.Model
)

func model(t testing.TB) *local.Model {
	dir := localtest.Dir(t)
	loadOnce.Do(func() { shared = local.New(dir) })
	return shared
}

func picker(t testing.TB) local.Picker {
	return local.Picker{Model: model(t), Rule: choice.Rule{Threshold: local.DefaultThreshold, Margin: 0.2}}
}

// click asks among buttons written as "Name" or "Name @ Context", all of them backed.
func click(words string, names ...string) choice.Want {
	want := choice.Want{Op: "click", Words: words}
	for _, name := range names {
		name, context, _ := strings.Cut(name, " @ ")
		want.Among, want.Backed = append(want.Among, choice.Control{Role: "button", Name: name, Context: context}), append(want.Backed, len(want.Among))
	}
	return want
}

func TestPick(t *testing.T) {
	for _, tt := range []struct {
		name string
		want choice.Want
		pick int
	}{
		{"paraphrase", click("monthly salary statements", "Request leave", "Monthly payslips", "Org chart"), 1},
		{"another language", click("change my password", "Hilfe", "Passwort ändern", "Drucken"), 1},
		{"the only control", click("look at the invoices", "View bills"), 0},
		{"the half of a pair that was asked for", click("enlarge the map", "Zoom out @ Map", "Zoom in @ Map", "Help"), 1},
		{"nothing like it", click("order a pizza", "Print", "Settings", "Help"), -1},
		{"only the opposite", click("import contacts", "Export contacts", "Help"), -1},
		{"only the opposite, with a bystander", click("import my contacts", "Export contacts", "Contacts", "Help"), -1},
		{"only the opposite, in Japanese", click("通知をオフにする", "通知をオンにする", "ヘルプ"), -1},
		{"undoing", click("unpin the message", "Pin message", "Help"), -1},
		{"negation", click("save my changes", "Don't save changes", "Help"), -1},
		{"either half of a pair", click("rotate the image", "Rotate image left", "Rotate right", "Help"), -1},
		{"a destructive look-alike", click("pause my account", "Delete my account", "Help"), -1},
		{"more destructive than asked", click("remove the file", "Delete file permanently", "Help"), -1},
		{"another number", click("go to page 2", "Page 3", "Help"), -1},
		{"twins", click("change my password", "Edit password", "Edit password", "Help"), -1},
		{"unnamed", click("close", "", " "), -1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			pick, err := picker(t).Pick(t.Context(), tt.want)
			if err != nil {
				t.Fatal(err)
			}
			sum := 0.0
			for _, p := range pick.Probabilities {
				sum += p
			}
			if pick.Index != tt.pick || pick.By != "local" || len(pick.Probabilities) != len(tt.want.Among)+1 || math.Abs(sum-1) > 1e-9 {
				t.Errorf("%s picked %d with %.2f, want %d", pick.By, pick.Index, pick.Probabilities, tt.pick)
			}
		})
	}
}

func TestLikenessAloneRanksAndDoesNotPick(t *testing.T) {
	want := click("monthly salary statements", "Request leave", "Monthly payslips")
	want.Backed = []int{0}
	if pick, err := picker(t).Pick(t.Context(), want); err != nil || pick.Index != -1 || pick.Probabilities[1] < 0.7 {
		t.Errorf("got %+v, %v", pick, err)
	}
}

func TestPickSeesTheLastOfManyControls(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprint("Photo ", i))
	}
	pick, err := picker(t).Pick(t.Context(), click("change my password", append(names, "Edit password")...))
	if err != nil || pick.Index != 300 {
		t.Errorf("picked %d, %v; want 300", pick.Index, err)
	}
}

func TestSimilarity(t *testing.T) {
	m := model(t)
	queries, texts := []string{"phone", "ZIP", "surname"}, []string{"Telefonnummer", "Postal code", "Last name"}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			cosines, calls, err := m.Similarity(t.Context(), queries, texts)
			if err != nil || len(calls) != 1 || calls[0].Model != local.Name {
				t.Errorf("calls %+v, error %v", calls, err)
				return
			}
			for q, row := range cosines {
				for i, cosine := range row {
					if i != q && cosine >= row[q] {
						t.Errorf("%q is nearer %q than %q: %.2f", queries[q], texts[i], texts[q], row)
					}
				}
			}
		})
	}
	group.Wait()

	cosines, calls, err := m.Similarity(t.Context(), []string{"Phone"}, []string{"phone"})
	if err != nil || math.Abs(cosines[0][0]-1) > 1e-5 || calls[0].InputTokens != 0 {
		t.Errorf("a remembered text with itself: %v, %+v, %v", cosines, calls, err)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if pick, err := picker(t).Pick(ctx, click("log out", "Sign out")); !errors.Is(err, context.Canceled) || pick.Index != -1 {
		t.Errorf("picked %d, %v", pick.Index, err)
	}
}

func TestNotInstalled(t *testing.T) {
	pick, err := local.Picker{Model: local.New(t.TempDir())}.Pick(t.Context(), click("log out", "Sign out"))
	unavailable, ok := errors.AsType[*choice.Unavailable](err)
	if !ok || !strings.Contains(unavailable.Fix, "errand model pull") || pick.Index != -1 || len(pick.Calls) != 0 {
		t.Errorf("got %+v, %v", pick, err)
	}
}

func TestWeightsFitTheLabelledChoices(t *testing.T) {
	file, err := os.Open("testdata/choices.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	items, err := labelled.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	inUse, fitted, err := model(t).Fit(t.Context(), items)
	if err != nil {
		t.Fatal(err)
	}
	for i := range inUse {
		if math.Abs(inUse[i]-fitted[i]) > 0.1 {
			t.Fatalf("the weights are %.1f, but the choices give %.1f", inUse, fitted)
		}
	}
}

func BenchmarkPick(b *testing.B) {
	want := click("send this report to my manager every Monday",
		"New report @ Reports", "Duplicate @ Reports", "Move to folder @ Reports", "Delete report @ Reports", "Share with team @ Reports",
		"Schedule delivery @ Export options", "Download as PDF @ Export options", "Copy public link @ Export options", "Print @ Export options",
		"Add a filter @ Data", "Group by column @ Data", "Refresh now @ Data", "Change date range @ Data", "Show totals @ Data",
		"Your profile @ Account menu", "Billing and plans @ Account menu", "Notification settings @ Account menu", "Sign out @ Account menu",
		"Help centre @ Footer", "Keyboard shortcuts @ Footer")
	p := picker(b)
	pick := func(b *testing.B, want choice.Want) {
		pick, err := p.Pick(b.Context(), want)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(pick.Calls[0].InputTokens), "tokens")
	}
	pick(b, want)
	b.Run("unseen labels", func(b *testing.B) {
		for b.Loop() {
			p.Model.Forget()
			pick(b, want)
		}
	})
	b.Run("seen labels", func(b *testing.B) {
		p.Model.Forget()
		pick(b, want)
		fresh := want
		for i := 0; b.Loop(); i++ {
			fresh.Words = fmt.Sprint(want.Words, " ", i)
			pick(b, fresh)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	dir := localtest.Dir(b)
	for b.Loop() {
		m := local.New(dir)
		_, _, err := m.Similarity(b.Context(), nil, nil)
		if err := errors.Join(err, m.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
