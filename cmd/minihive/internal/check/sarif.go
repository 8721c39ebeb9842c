package check

import (
	"net/url"
	"path/filepath"
)

// SARIF returns findings as a log in SARIF 2.1.0, to be written as JSON.
func SARIF(findings []Finding) any {
	type object = map[string]any
	results := []object{}
	for _, finding := range findings {
		place := object{
			"artifactLocation": object{"uri": fileURI(finding.File)},
			"region":           object{"startLine": finding.Line, "startColumn": finding.Column},
		}
		results = append(results, object{
			"ruleId":    "hiveql-" + finding.Severity,
			"level":     finding.Severity,
			"message":   object{"text": finding.Message},
			"locations": []object{{"physicalLocation": place}},
		})
	}
	run := object{"tool": object{"driver": object{"name": "minihive"}}, "columnKind": "unicodeCodePoints", "results": results}
	return object{"version": "2.1.0", "runs": []object{run}}
}

func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	return uri.String()
}
