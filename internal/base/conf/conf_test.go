package conf

import (
	"strings"
	"testing"
)

func TestNoKeyIsBothHonouredAndIgnored(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range ignored {
		if _, honoured := declarations[canonical(entry.Key)]; honoured || seen[entry.Key] {
			t.Errorf("%s is declared or listed already: delete its row in ignored.go", entry.Key)
		}
		seen[entry.Key] = true
	}
}

func TestDefaultsParse(t *testing.T) {
	for _, declaration := range Declarations() {
		if err := declaration.check(declaration.Default); err != nil {
			t.Errorf("%s: %v", declaration.Key, err)
		}
	}
}

func TestOnlyAChangedValueWarns(t *testing.T) {
	for _, entry := range ignored {
		if warning := Warning(entry.Key, strings.ToUpper(entry.Default)); warning != "" {
			t.Errorf("the default draws the warning %q", warning)
		}
		if warning := Warning(entry.Key, "other"); !strings.Contains(warning, entry.Key) {
			t.Errorf("%s=other draws the warning %q", entry.Key, warning)
		}
	}
	for _, tuning := range []string{"hive.exec.parallel", "hive.groupby.skewindata", "tez.queue.name", "mapreduce.job.reduces"} {
		if warning := Warning(tuning, "true"); warning != "" {
			t.Errorf("cluster tuning draws the warning %q", warning)
		}
	}
}

func TestValuesParseAsInHive(t *testing.T) {
	settings := Settings{}
	set := func(key, value string) {
		t.Helper()
		if err := settings.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	for value, want := range map[string]bool{"False\n": false, "TRUE": true, "ture": true, "0": true, "": true} {
		set(DynamicPartitions.Key, value)
		if got := DynamicPartitions.Get(settings); got != want {
			t.Errorf("%q is %t", value, got)
		}
	}
	for value, want := range map[string]int{"20\n": 20, "+7": 7, "010": 10, "0x10": 16, "-1": -1} {
		set(MaxDynamicPartitions.Key, value)
		if got := MaxDynamicPartitions.Get(settings); got != want {
			t.Errorf("%q is %d", value, got)
		}
	}
	for value, want := range map[string]float64{"0.5f": 0.5, "2D": 2, "1e-1": 0.1} {
		set(LimitPushdownMemory.Key, value)
		if got := LimitPushdownMemory.Get(settings); got != want {
			t.Errorf("%q is %g", value, got)
		}
	}
	for value, want := range map[string]string{"STRICT": "strict", "nostrict": "nonstrict", "true": "nonstrict"} {
		set(DynamicPartitionMode.Key, value)
		if got := DynamicPartitionMode.Get(settings); got != want {
			t.Errorf("%q is %s", value, got)
		}
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for key, value := range map[string]string{
		PPD.Key: "maybe", StrictText.Key: "yes", MaxDynamicPartitions.Key: "1e3", MemoryLimit.Key: "4XB", Threads.Key: "0",
	} {
		if err := (Settings{}).Set(key, value); err == nil {
			t.Errorf("%s=%s is accepted", key, value)
		}
	}
}
