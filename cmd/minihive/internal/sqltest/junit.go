package sqltest

import (
	"encoding/xml"
	"path/filepath"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns results as the XML report that CI servers read.
func JUnit(results []*Result) ([]byte, error) {
	const millisPerSecond = 1000
	suite := junitSuite{Name: "minihive", Tests: len(results)}
	for _, result := range results {
		one := junitCase{Name: filepath.Base(result.File), Class: filepath.ToSlash(filepath.Dir(result.File)), File: result.File}
		one.Seconds = float64(int(result.Seconds*millisPerSecond)) / millisPerSecond // so that it has no exponent
		var lines []string
		for _, failure := range result.Failures {
			lines = append(lines, failure.Lines()...)
		}
		if len(lines) > 0 {
			one.Failure = &junitFailure{Message: lines[0], Text: strings.Join(lines, "\n")}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, one)
	}
	report, err := xml.MarshalIndent(suite, "", "  ")
	return []byte(xml.Header + string(report) + "\n"), err
}
