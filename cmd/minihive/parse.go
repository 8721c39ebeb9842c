package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// parse reads the command line into a's options, and returns the command to run. With an error, it returns the
// command whose help to point to.
func (a *app) parse(args []string) (command, error) {
	args = doubleDashes(args)
	words, wantsHelp := scanWords(args)
	if len(words) > 0 && words[0] == "help" {
		return helpFor(words[1:])
	}
	if wantsHelp {
		return helpFor(words)
	}
	c, err := commandNamedBy(words)
	if err != nil {
		return c, err
	}
	flags := c.flags(&a.options)
	if err := flags.Parse(args); err != nil {
		return c, err
	}
	a.fillDefaults(a.stdoutIsTerminal)
	if err := a.validate(c); err != nil {
		return c, err
	}
	if a.version {
		return versionCommand(), nil
	}
	if c.name != "" {
		a.args = flags.Args()[1:]
	}
	return c, c.checkOperands(a.args)
}

func commandNamedBy(words []string) (command, error) {
	if len(words) == 0 {
		return scriptCommand(), nil
	}
	return findCommand(words[0])
}

// scanWords finds the arguments that are neither flags nor their values, of which the first names the command.
// A command's own flags may come before its name, so this first reading knows those of every command.
func scanWords(args []string) (words []string, wantsHelp bool) {
	var o options
	all := scriptCommand().flags(&o)
	for _, c := range subcommands() {
		all.AddFlagSet(c.ownFlags())
	}
	_ = all.Parse(args) // the second reading reports what is wrong
	return all.Args(), o.help
}

func (c command) ownFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet(c.fullName(), pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	if c.declareFlags != nil {
		c.declareFlags(flags)
	}
	return flags
}

// flags returns all that the command accepts. The shared ones are read into o.
func (c command) flags(o *options) *pflag.FlagSet {
	flags := c.ownFlags()
	o.declare(flags)
	if flags.Lookup("strict") == nil {
		flags.Bool("strict", false, "") // only check heeds it, but scripts may rely on every command accepting it
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "define" {
			return "hivevar"
		}
		return pflag.NormalizedName(name)
	})
	return flags
}

// doubleDashes respells the long flags that the hive command also takes with one dash.
func doubleDashes(args []string) []string {
	oneDash := []string{"-hiveconf", "-hivevar", "-define", "-database", "-warehouse", "-root", "-format", "-help"}
	respelled := slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if slices.Contains(oneDash, name) {
			respelled[i] = "-" + arg
		}
		if arg == "-H" {
			respelled[i] = "--help"
		}
	}
	return respelled
}
