package value

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestSame(t *testing.T) {
	for _, tt := range []struct {
		wanted, held, language string
		same                   bool
	}{
		{"1250", "1,250.00", "", true},
		{"1250", "1.250,00 €", "", true},
		{"1250", "1,250", "", true},
		{"1250", "1.250", "de", true},
		{"1250", "1.250", "en", false},
		{"1250", "1.250", "", false},
		{"1250", "1,250", "fr", false},
		{"1.25", "1.250", "", true},
		{"1.5", "1,50", "de", true},
		{"1250000", "12,50,000", "", true},
		{"5", "$5.00", "", true},
		{"5", "5 kg", "", true},
		{"5", "5k", "", false},
		{"€5", "$5", "", false},
		{"5 kg", "5", "", false},
		{"15", "10", "", false},
		{"2.50", "250", "", false},
		{"250", "2.50", "", false},
		{"1234", "12.34", "", false},
		{"1,5", "15", "", false},
		{"1.255", "1.26", "", false},
		{"-5", "5", "", false},
		{"5", "-5", "", false},
		{"5", "(5)", "", false},
		{"00123", "123", "", false},
		{"09", "9", "", true},
		{"12345678901234567", "12345678901234568", "", false},
		{"3/4", "34", "", false},
		{"34", "3/4", "", false},
		{"3/4", "3.4", "", false},
		{"3/4", "3 / 4", "", true},
		{"10-12", "1012", "", false},
		{"1 1/2", "11/2", "", false},
		{"1227", "12/27", "", true},
		{"1/2/2027", "01/02/2027", "", true},
		{"1/2/2027", "01.02.2027", "", true},
		{"1/2/2027", "02/01/2027", "", false},
		{"1/2/2027", "12/20/27", "", false},
		{"11-2-2027", "11-22-027", "", false},
		{"14/05/2031", "02/05/2031", "", false},
		{"01022027", "01/02/2027", "", true},
		{"2027-03-14", "March 14, 2027", "", true},
		{"2027-03-14", "Sonntag, 14. März 2027", "", true},
		{"2027-03-14", "2027年3月14日", "", true},
		{"2027-03-14", "03/14/2027", "", true},
		{"2027-03-14", "2027-03-15", "", false},
		{"2027-03-14 15:30", "03/14/2027 3:30 PM", "", true},
		{"2027-03-14 15:30", "2027-03-14T15:30:00", "", true},
		{"2027-03-14 15:30", "2027-03-14", "", false},
		{"2027-03-14 15:30", "2027-03-14 03:30", "", false},
		{"9:30", "09:30", "", true},
		{"12:05 am", "00:05", "", true},
		{"5550102030", "(555) 010-2030", "", true},
		{"555-010-2030", "5550102030", "", true},
		{"555.010.2030", "(555) 010-2030", "", true},
		{"020 7946 0123", "+44 20 7946 0123", "", true},
		{"+442079460123", "442079460123", "", false},
		{"5550102030", "(555) 010-203", "", false},
		{"12345678900", "123.456.789-00", "", true},
		{"192.168.1.10", "192.168.11.0", "", false},
		{"cb7 4dl", "CB7 4DL", "", true},
		{"cb74dl", "CB7 4DL", "", true},
		{"gb29nwbk60161331926819", "GB29 NWBK 6016 1331 9268 19", "", true},
		{" Ada  Byron", "Ada Byron", "", true},
		{"Ada Byron", "AdaByron", "", false},
		{"José", "Jos", "", false},
		{"ada@example.com", "ada.example.com", "", false},
		{"example.com", "https://example.com", "", true},
		{"", "0", "", false},
	} {
		if got := Same(tt.held, tt.wanted, tt.language); got != tt.same {
			t.Errorf("%q for %q, in %q: got %t", tt.held, tt.wanted, tt.language, got)
		}
	}
}

func TestStands(t *testing.T) {
	for _, tt := range []struct{ held, language, than, want string }{
		{"€1,234.50", "", "1000", "greater"},
		{"1.234,50 €", "", "1234.5", "not"},
		{"1 234,50 kr", "", "1,000", "greater"},
		{"CHF 1'234.50", "", "1000", "greater"},
		{"12 in stock", "", "5", "greater"},
		{"−3", "", "0", "not"},
		{"($40.00)", "", "0", "not"},
		{"1.234", "de", "1000", "greater"},
		{"1,3", "de", "1.250", "greater"},
		{"1.234", "", "1", "greater"},
		{"1.234", "", "1000", "undecided"},
		{"1.2k", "", "1000", "undecided"},
		{"99+", "", "100", "undecided"},
		{"3 of 10", "", "5", "undecided"},
		{"n/a", "", "0", "undecided"},
		{"", "", "0", "undecided"},
		{"5", "", "few", "undecided"},
	} {
		got := "undecided"
		if greater, decided := Stands(tt.held, tt.than, tt.language, func(order int) bool { return order > 0 }); decided {
			got = map[bool]string{true: "greater", false: "not"}[greater]
		}
		if got != tt.want {
			t.Errorf("%q against %s: %s, want %s", tt.held, tt.than, got, tt.want)
		}
	}
}

func TestAnAmountInAnyLanguageIsItselfAndNoOther(t *testing.T) {
	cents := rapid.IntRange(-99_999_999, 99_999_999)
	rapid.Check(t, func(t *rapid.T) {
		lang := rapid.SampledFrom([]string{"en", "de", "fr", "de-CH", "en-IN"}).Draw(t, "language")
		a := cents.Draw(t, "cents")
		b := rapid.SampledFrom([]int{a, a * 10, a * 100, a / 100, -a, a + 1}).Draw(t, "other")
		held := message.NewPrinter(language.MustParse(lang)).Sprintf("%.2f", float64(a)/100)
		if wanted := fmt.Sprintf("%.2f", float64(b)/100); Same(held, wanted, lang) != (a == b) {
			t.Fatalf("%q for %q gave %t", held, wanted, a != b)
		}
	})
}

func TestADateInAnyFormIsItselfAndNotTheNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(2020, 1, rapid.IntRange(1, 9000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		held := day.Format(rapid.SampledFrom([]string{"2/1/2006", "01/02/2006", "02.01.06", "Mon, Jan 2, 2006", "2 January 2006", "2006/01/02"}).Draw(t, "layout"))
		if !Same(held, day.Format(time.DateOnly), "") || Same(held, day.AddDate(0, 0, 1).Format(time.DateOnly), "") {
			t.Fatalf("%q is misread", held)
		}
	})
}

func FuzzSame(f *testing.F) {
	f.Add("1,250.00 €", "1250", "de")
	f.Add("mar 3 2027 3 pm", "\xff-.5", "")
	f.Fuzz(func(t *testing.T, held, wanted, language string) {
		Same(held, wanted, language)
		Stands(held, wanted, language, func(order int) bool { return order > 0 })
		if !Same(held, held, language) {
			t.Fatal("a text is not itself")
		}
	})
}
