// Package report writes a task's timeline as one HTML page that needs nothing else.
//
// Much of a timeline came from pages that nobody vouches for. It is escaped,
// none of it becomes a link, and the page's policy lets nothing run or load.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

var (
	//go:embed report.html
	source string
	//go:embed report.css
	style string
)

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"span":    span,
	"ms":      func(ms int64) string { return span(time.Duration(ms) * time.Millisecond) },
	"usd":     usd,
	"pretty":  pretty,
	"rung":    rung,
	"picture": picture,
}).Parse(source))

type view struct {
	api.Timeline
	Style     template.CSS
	StyleHash string
	Source    string
	Rows      []row
	Outputs   []output
	Models    models
}

// Write writes the page.
func Write(w io.Writer, t api.Timeline) error {
	css, hash := styled("")
	return page.Execute(w, view{
		Timeline: t, Style: css, StyleHash: hash,
		Source: string(contract.Format(&t.Contract)),
		Rows:   rows(t), Outputs: outputs(t.Result.Outputs), Models: modelUse(t),
	})
}

// styled returns the style with a page's own rules, and the hash by which its policy allows that.
func styled(more string) (css template.CSS, hash string) {
	// A browser hashes the style after making its line ends \n.
	text := strings.ReplaceAll(style, "\r\n", "\n") + more
	sum := sha256.Sum256([]byte(text))
	return template.CSS(text), base64.StdEncoding.EncodeToString(sum[:])
}

func span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func usd(cost float64) string {
	return "$" + strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.6f", cost), "0"), ".")
}

// pretty is a text as it is, and anything else as JSON.
func pretty(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}

func rung(n int) string {
	if how, ok := map[int]string{1: "exact", 2: "normalised", 3: "whole words", 4: "by meaning"}[n]; ok {
		return fmt.Sprintf("rung %d, %s", n, how)
	}
	return fmt.Sprintf("rung %d", n)
}

func picture(png []byte) template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
}
