package layout

import (
	"path/filepath"
	"testing"
)

func TestResolve(t *testing.T) {
	const locations = LocationMap("hdfs://nn/warehouse=/data, hdfs://nn/warehouse/ods/dt=1=/ods,s3a://bucket/=/s3,/user/hive=/hive")
	for location, want := range map[string]string{
		"hdfs://nn/warehouse":            "/data",
		"hdfs://nn/warehouse/t/":         "/data/t",
		"hdfs://nn/warehouse/ods/dt=1/a": "/ods/a",
		"s3a://bucket":                   "/s3",
		"s3a://bucket/t/k=a%2Fb":         "/s3/t/k=a%2Fb",
		"/user/hive/t":                   "/hive/t",
		"/user/hiveish":                  "/user/hiveish",
		"file:///tmp/t":                  "/tmp/t",
		"file:/tmp/t":                    "/tmp/t",
	} {
		want, _ = filepath.Abs(want)
		if got, err := locations.Resolve(location); got != want || err != nil {
			t.Errorf("%s is %s, %v; want %s", location, got, err, want)
		}
	}
	for location, want := range map[string]string{
		"hdfs://nn/warehouse2/t/": "hdfs://nn/warehouse2/t",
		"S3A://bucket2//a/../t":   "s3a://bucket2/t",
		"s3a://bucket2/":          "s3a://bucket2",
		"hdfs:///t":               "hdfs:///t",
	} {
		if got, err := locations.Resolve(location); got != want || err != nil {
			t.Errorf("%s is %s, %v; want %s", location, got, err, want)
		}
	}
}
