package spark

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/lang/expr"
)

// Regular expressions over JSON.
const (
	// oddEscape is a backslash before a character that needs none. Hive allows it, and Spark does not.
	oddEscape = `(?s)(\\["\\/bfnrtu])|\\(.)`
	// singleQuoted has a ' outside its strings. Spark allows it, and Hive does not.
	singleQuoted = `(?s)\A(?:[^"']++|"(?:[^"\\]++|\\.)*+")*+'`
)

// getJSONObject takes a path of keys and numbers.
func (r *renderer) getJSONObject(e *expr.Expr, json string) string {
	path, _ := constantText(e.Args[1])
	steps := regexp.MustCompile(`\.[\w-]+|\[\d{1,9}\]`).FindAllString(path, -1)
	if len(steps) == 0 || pathOf(steps) != path {
		return r.refuseCall(e, "with a path that is not a constant of plain keys and numbers")
	}
	repaired := "regexp_replace(" + json + ", " + quote(oddEscape) + ", " + quote("$1$2") + ")"
	return r.let(repaired, func(json string) string {
		return r.let(valueAt(json, steps...), func(value string) string { return r.correctJSONValue(json, steps, value) })
	})
}

func pathOf(steps []string) string { return "$" + strings.Join(steps, "") }

func valueAt(json string, steps ...string) string {
	return "get_json_object(" + json + ", " + quote(pathOf(steps)) + ")"
}

// correctJSONValue turns Spark's value into Hive's. But Spark takes the first of two equal keys and Hive the last, and only
// Hive looks for a key in the objects of an array. A row that needs either fails the statement.
func (r *renderer) correctJSONValue(json string, steps []string, value string) string {
	cases := []string{json + " RLIKE " + quote(singleQuoted), "NULL"}
	for i, step := range steps {
		parent := strings.Join(steps[:i], "")
		key, isKey := strings.CutPrefix(step, ".")
		if isKey {
			cases = append(cases, r.hasKeyTwice(json, valueAt(json, parent), key), raise("a key twice in one object", steps))
		}
		if isKey && i > 0 {
			isInArray := value + " IS NULL AND " + valueAt(json, parent, "[*]", step) + " IS NOT NULL"
			cases = append(cases, isInArray, raise("an array where it names a key", steps))
		}
		if !isKey && i == len(steps)-1 { // Spark writes a null in an array as text
			cases = append(cases, value+" = 'null'", "from_json("+valueAt(json, parent)+", 'array<string>')"+step)
		}
	}
	return caseWhen(append(cases, value))
}

// hasKeyTwice first counts the key in the whole text, which spares most rows the listing of the object's keys.
func (r *renderer) hasKeyTwice(json, object, key string) string {
	isKey := r.lambda(func(name string) string { return name + " = " + quote(key) })
	return "regexp_count(" + json + ", " + quote(strconv.Quote(key)) + ") > 1 AND " +
		"size(filter(json_object_keys(" + object + "), " + isKey + ")) > 1"
}

func raise(what string, steps []string) string {
	return "raise_error(" + quote("get_json_object with the path "+pathOf(steps)+" met "+what+
		", where Spark's answer is not Hive's; SET hive.execution.engine=local for this statement") + ")"
}
