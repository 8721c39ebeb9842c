package builtin

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/fn"
)

func TestEachIDHasAFunction(t *testing.T) {
	for id := fn.ID(1); id <= fn.LastID; id++ {
		if ByID(id) == nil {
			t.Errorf("no function has the ID after that of %s", ByID(id-1).Name)
		}
	}
}

func allFunctions() []*fn.Function {
	var all []*fn.Function
	for _, family := range families() {
		all = append(all, family.functions...)
	}
	return all
}

func namesOf(function *fn.Function) []string {
	return append([]string{function.Name}, function.Aliases...)
}

func TestNamesAndIDsAreDistinct(t *testing.T) {
	for _, function := range allFunctions() {
		for _, name := range namesOf(function) {
			if Lookup(name) != function {
				t.Errorf("%s is declared twice", name)
			}
		}
		if function.ID != 0 && ByID(function.ID) != function {
			t.Errorf("%s has the ID of %s", function.Name, ByID(function.ID).Name)
		}
	}
}

func TestEveryFunctionHasALogicTest(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/logic/*.test")
	fntest.Must(t, err)
	call := regexp.MustCompile(`(\w+)\(`)
	called := map[*fn.Function]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		fntest.Must(t, err)
		for _, match := range call.FindAllStringSubmatch(string(text), -1) {
			called[Lookup(match[1])] = true
		}
	}
	for _, function := range allFunctions() {
		isCall := strings.HasPrefix(function.Doc, function.Name+"(") // operators are written in other ways
		if isCall && !called[function] {
			t.Errorf("no file in testdata/logic calls %s", function.Name)
		}
	}
}
