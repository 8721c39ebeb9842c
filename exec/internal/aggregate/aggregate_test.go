package aggregate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// With small batches, keys that seldom repeat bypass the tables. Those that come round again and again end the bypass.
func TestGroupsAreTheSameHoweverOftenKeysRepeat(t *testing.T) {
	const rows = 120_000
	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, fmt.Sprintf(`CREATE TABLE n STORED AS PARQUET AS
		SELECT i FROM (SELECT posexplode(split(space(%d), ' ')) AS (i, z)) numbers; SET minihive.batch.rows=32`, rows-1))
	for _, keys := range []int{5000, 60_000} {
		repeats := rows / keys
		want := make([]string, keys)
		for key := range want {
			sum := repeats*key + keys*repeats*(repeats-1)/2
			want[key] = fmt.Sprintf("key %d\t%d\t%d\t%d\t%d", key, repeats, sum, min(repeats, 3), key)
		}
		slices.Sort(want)
		for _, settings := range []string{"SET minihive.threads=1; SET minihive.memory.limit=1GB", "SET minihive.threads=2; SET minihive.memory.limit=2MB"} {
			got := sessiontest.Rows(t, s, fmt.Sprintf(`%s;
				SELECT concat('key ', i %% %[2]d), count(*), sum(i), count(DISTINCT i DIV %[2]d %% 3), collect_list(i)[0]
				FROM (SELECT i FROM n ORDER BY i) sorted GROUP BY concat('key ', i %% %[2]d)`, settings, keys))
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("%d keys, %s: the %d groups are wrong", keys, settings, len(got))
			}
		}
	}
}

// Lists and sets keep their rows, so those bypass the tables although the keys repeat. Values that repeat too end the bypass.
func TestListsKeepTheirOrderThroughABypass(t *testing.T) {
	const rows, keys = 160_000, 200
	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, fmt.Sprintf(`CREATE TABLE n STORED AS PARQUET AS
		SELECT i FROM (SELECT posexplode(split(space(%d), ' ')) AS (i, z)) numbers; SET minihive.batch.rows=32`, rows-1))
	for _, period := range []int{rows, 7001} {
		lists := make([][]string, keys)
		for i := range rows {
			lists[i%period%keys] = append(lists[i%period%keys], fmt.Sprint(i%period))
		}
		var want []string
		for key, list := range lists {
			distinct := slices.Compact(slices.Sorted(slices.Values(list)))
			want = append(want, fmt.Sprintf("%d\t%s\t%d", key, strings.Join(list, ","), len(distinct)))
		}
		slices.Sort(want)
		for _, limit := range []string{"1GB", "2MB"} {
			got := sessiontest.Rows(t, s, fmt.Sprintf(`SET minihive.memory.limit=%s;
				SELECT v %% %[2]d, concat_ws(',', collect_list(CAST(v AS STRING))), size(collect_set(v))
				FROM (SELECT i, i %% %[3]d AS v FROM n ORDER BY i) sorted GROUP BY v %% %[2]d`, limit, keys, period))
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("values that repeat after %d rows, in %s: the %d groups are wrong", period, limit, len(got))
			}
		}
	}
}
