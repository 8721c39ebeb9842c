package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
)

// options are the command line, once parsed.
type options struct {
	args []string // after the subcommand's name

	texts, files, initFiles []string
	variables, settings     []string
	warehouse, database     string
	format                  string // never empty
	silent, strict          bool
	cpuProfile              string
}

func (o *options) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("minihive", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.StringArrayVarP(&o.texts, "execute", "e", nil, "run this `SQL`")
	flags.StringArrayVarP(&o.files, "file", "f", nil, "run the script in `FILE`")
	flags.StringArrayVarP(&o.initFiles, "init", "i", nil, "run `FILE` first")
	flags.StringVar(&o.warehouse, "warehouse", "", "`DIR` of the catalog and managed tables "+
		"(default $MINIHIVE_WAREHOUSE, else ./minihive-warehouse)")
	flags.StringVar(&o.database, "database", "", "start in the database `NAME`")
	flags.StringArrayVarP(&o.variables, "hivevar", "d", nil, "define the variable `K=V`, for ${K}; also --define")
	flags.StringArrayVar(&o.settings, "hiveconf", nil, "as SET `K=V`")
	flags.StringVar(&o.format, "format", "", "`FORMAT` of results: hive, table, csv, tsv or json "+
		"(default table on a terminal, else hive)")
	flags.BoolVarP(&o.silent, "silent", "S", false, "print nothing but rows and errors")
	flags.BoolVar(&o.strict, "strict", false, "with check, fail on warnings too")
	flags.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to `FILE`, for go tool pprof")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "define" {
			return "hivevar"
		}
		return pflag.NormalizedName(name)
	})
	return flags
}

// parse reads the command line, and returns what it asks for.
func (a *app) parse(args []string) (run func(*app) error, err error) {
	flags := a.flags()
	wantsVersion := flags.Bool("version", false, "print the version")
	if err = flags.Parse(doubleDashes(args)); errors.Is(err, pflag.ErrHelp) || flags.Arg(0) == "help" {
		a.usage(flags)
		return nil, pflag.ErrHelp
	} else if err != nil {
		return nil, err
	}
	if err := a.settle(); err != nil {
		return nil, err
	}
	switch {
	case *wantsVersion:
		return find("version", nil)
	case flags.NArg() == 0:
		return (*app).runScripts, nil
	}
	a.args = flags.Args()[1:]
	return find(flags.Arg(0), a.args)
}

// doubleDashes respells the long flags that the hive command also takes with one dash.
func doubleDashes(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"-hiveconf", "-hivevar", "-define", "-database", "-warehouse", "-format", "-help"}, name) {
			args[i] = "-" + arg
		}
	}
	return args
}

// settle checks the flags' values and fills in the defaults.
func (a *app) settle() error {
	a.warehouse = cmp.Or(a.warehouse, os.Getenv("MINIHIVE_WAREHOUSE"), "minihive-warehouse")
	if a.format == "" && a.stdoutIsTerminal && !a.silent {
		a.format = render.Table
	}
	if a.format = strings.ToLower(cmp.Or(a.format, render.Hive)); !slices.Contains(render.Formats, a.format) {
		return diag.Errorf("there is no format %s", a.format).Hint("use one of %s", strings.Join(render.Formats, ", "))
	}
	for _, pair := range slices.Concat(a.variables, a.settings) {
		if key, _, ok := strings.Cut(pair, "="); !ok || key == "" {
			return fmt.Errorf("%q is not of the form KEY=VALUE", pair)
		}
	}
	if len(a.texts) > 0 && len(a.files) > 0 {
		return diag.Errorf("-e and -f cannot be used together").Hint("use -i for a script that is to run first")
	}
	return nil
}

func find(name string, args []string) (func(*app) error, error) {
	var names []string
	for _, command := range subcommands() {
		if names = append(names, command.name); command.name != name {
			continue
		}
		if wants := command.arguments != ""; wants && len(args) == 0 {
			return nil, fmt.Errorf("%s needs %s", name, command.arguments)
		} else if !wants && len(args) > 0 {
			return nil, fmt.Errorf("%s takes no argument, but was given %q", name, args[0])
		}
		return func(a *app) error {
			return interruptibly(func(ctx context.Context) error { return command.run(a, ctx) })
		}, nil
	}
	return nil, diag.Errorf("there is no command %q", name).Hint("give SQL with -e, and a script with -f").Suggest(name, names)
}

func (a *app) usage(flags *pflag.FlagSet) {
	a.printf("minihive runs HiveQL over Parquet files.\n\nUsage:\n")
	a.printf("  minihive %-22s %s\n", "-e 'SQL' | -f FILE", "run a script; with neither, read standard input, or open a shell")
	for _, command := range subcommands() {
		a.printf("  minihive %-22s %s\n", command.name+" "+command.arguments, command.summary)
	}
	a.printf("\nFlags, in any place:\n%s", flags.FlagUsagesWrapped(110))
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
