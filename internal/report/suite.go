package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/suite"
)

//go:embed suite.html
var suiteSource string

// WriteSuite writes a run of tests as one page: each failure with its picture, and then every contract.
func WriteSuite(w io.Writer, s suite.Suite, began time.Time, took time.Duration) error {
	page, err := template.New("suite").Funcs(template.FuncMap{"span": span, "picture": picture}).Parse(suiteSource)
	if err != nil {
		return err
	}
	failures := slices.DeleteFunc(slices.Clone(s.Cases), (*suite.Case).Passed)
	css, hash := styled("td .status { padding: 2px 10px; white-space: nowrap; }\n.card img { margin-top: 10px; max-height: 640px; }\n")
	return page.Execute(w, struct {
		suite.Suite
		Failures  []*suite.Case
		Passed    int
		Began     time.Time
		Took      time.Duration
		Style     template.CSS
		StyleHash string
	}{s, failures, len(s.Cases) - len(failures), began, took, css, hash})
}
