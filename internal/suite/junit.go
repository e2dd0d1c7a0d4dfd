package suite

import (
	"encoding/xml"
	"fmt"
	"path"
	"strings"
	"time"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Skipped   int         `xml:"skipped,attr"`
		Timestamp string      `xml:"timestamp,attr"`
		Cases     []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitTrouble `xml:"failure"`
	Error   *junitTrouble `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitTrouble struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

// JUnit is the run as the XML that CI services read. A task that stopped is a failure, and a contract that was not run an error.
func JUnit(s Suite, began time.Time, took time.Duration) []byte {
	var file junitFile
	counts := junitCounts{Name: "errand", Tests: len(s.Cases), Time: seconds(took)}
	for _, c := range s.Cases {
		test := junitCase{Name: c.File, Class: path.Dir(c.File), File: c.File, Time: seconds(c.Took), Output: strings.Join(c.Errors, "\n")}
		if test.Class == "." {
			test.Class = counts.Name
		}
		if !c.Passed() {
			trouble := &junitTrouble{c.Kind(), c.Cause(), strings.Join(append([]string{c.Cause()}, c.Details()...), "\n")}
			if c.Result == nil {
				test.Error, counts.Errors = trouble, counts.Errors+1
			} else {
				test.Failure, counts.Failures = trouble, counts.Failures+1
			}
		}
		file.Suite.Cases = append(file.Suite.Cases, test)
	}
	file.junitCounts, file.Suite.junitCounts, file.Suite.Timestamp = counts, counts, began.UTC().Format("2006-01-02T15:04:05")
	data, _ := xml.MarshalIndent(file, "", "  ") // texts and numbers; a character that XML forbids is replaced
	return []byte(xml.Header + string(data) + "\n")
}
