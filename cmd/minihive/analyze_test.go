package main

import (
	"regexp"
	"strings"
	"testing"
)

var markupOrSpace = regexp.MustCompile(`(?s)(<style>.*</style>|<[^>]*>|\s)+`)

// expectOnPage looks for texts among the words of a table's profile.
func expectOnPage(t *testing.T, table string, wanted, unwanted []string) {
	t.Helper()
	got := run("", "analyze", "minihive-warehouse/"+table, "--format", "html")
	if got.status != 0 || strings.Contains(got.stdout, "<b>") {
		t.Fatalf("failed, or wrote the data's markup: %v", got)
	}
	words := markupOrSpace.ReplaceAllString(got.stdout, " ")
	for _, text := range wanted {
		if !strings.Contains(words, text) {
			t.Errorf("no %q in: %s", text, words)
		}
	}
	for _, text := range unwanted {
		if strings.Contains(words, text) {
			t.Errorf("unexpected %q in: %s", text, words)
		}
	}
}

func TestProfileTellsWhatFiltersSkip(t *testing.T) {
	inFolder(t)
	run(numbers).expect(t, outcome{})
	expectOnPage(t, "numbers",
		[]string{"Row groups 4", "Skips 75% 0 to 19999", "Distinct 10 Skips 0% 0 to 9", "all rows. n word Files", "SORT BY `digit`"},
		[]string{"SORT BY `n`", "Partition skew"})
}

func TestProfileDescribesNestedFieldsAndPartitions(t *testing.T) {
	inFolder(t)
	run(numbers+`CREATE TABLE events PARTITIONED BY (day) STORED AS PARQUET AS
		SELECT n div 10 tens, digit, cast(NULL AS INT) nothing,
			named_struct('os', if(digit < 8, '<b>', NULL), 'tags', array(map('k', digit), map('k', 0))) device,
			if(n < 19000, 0, n % 4 + 1) day
		FROM numbers`).expect(t, outcome{})
	expectOnPage(t, "events",
		[]string{
			"device.os string NULL 20% Distinct 1 &lt;b&gt; to &lt;b&gt; &lt;b&gt; 100%",
			"device.tags[]{value} int NULL 0% Distinct 10 0 to 9 0 55% 1 5%",
			"all rows. tens, digit Files", "The partition day=0 has 95% of the rows, 76 times", "These hold only NULL: nothing.",
		}, nil)
}

func TestProfileOfOneRow(t *testing.T) {
	inFolder(t)
	run("CREATE TABLE one STORED AS PARQUET AS SELECT cast(NULL AS DOUBLE) x, array(1.5) a").expect(t, outcome{})
	expectOnPage(t, "one", []string{"Rows 1", "None was found"}, []string{"NaN"})
}
