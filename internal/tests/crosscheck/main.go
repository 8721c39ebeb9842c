// Command crosscheck type-checks the module and all that it imports for other systems, without cgo.
// It finds what would break a build there, in a tenth of the time that a build with an empty cache takes.
//
//	go run ./internal/tests/crosscheck darwin/arm64 windows/amd64
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	for _, target := range os.Args[1:] {
		if err := check(target); err != nil {
			fmt.Fprintf(os.Stderr, "crosscheck: %s: %v\n", target, err)
			os.Exit(1)
		}
	}
}

func check(target string) error {
	system, processor, _ := strings.Cut(target, "/")
	config := &packages.Config{
		// Asking for the syntax of every dependency has it checked from source, function bodies included.
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
		Env:  append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor),
	}
	loaded, err := packages.Load(config, "./...")
	switch {
	case err != nil:
		return err
	case len(loaded) == 0:
		return errors.New("there are no packages here")
	case packages.PrintErrors(loaded) > 0:
		return errors.New("the module would not build")
	}
	return nil
}
