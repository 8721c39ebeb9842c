package vfs

import "testing"

func TestUnderRoot(t *testing.T) {
	for written, want := range map[string]string{
		"/a/b/":                  "/r/a/b",
		"/../../a":               "/r/a",
		"/r/a":                   "/r/a",
		"/r/../a":                "/r/a",
		"/rest":                  "/r/rest",
		"file:///a":              "/r/a",
		"hdfs://nn:8020/a/dt=1":  "/r/a/dt=1",
		"hdfs:///r/a":            "/r/r/a",
		"hdfs://nn":              "/r",
		"s3a://bucket/a/../../b": "/r/bucket/b",
		"s3a://../a":             "/r/a",
		"data/a":                 "data/a",
	} {
		if got := UnderRoot("/r", written); got != want {
			t.Errorf("%s is %s, want %s", written, got, want)
		}
	}
}
