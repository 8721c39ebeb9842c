package main

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/internal/base/diag"
)

// subcommands lists them in the order of --help. Each is a file of its own, and an entry here.
func subcommands() []command {
	return []command{
		demoCommand(),
		analyzeCommand(),
		compareCommand(),
		checkCommand(),
		lineageCommand(),
		testCommand(),
		generateCommand(),
		diffCommand(),
		serveCommand(),
		versionCommand(),
	}
}

// command is something that minihive does, with its help.
type command struct {
	name     string // empty for the command that runs scripts
	operands string // as the help shows them, such as "PATH…"
	// The number of operands lies between these.
	minOperands, maxOperands int

	summary     string // a line for the list of commands
	description string // for the command's own help
	example     string

	// sharedFlags names those of options.declare that matter to the command, for its help. It accepts all of them.
	sharedFlags string
	// declareFlags, if set, adds flags that only this command has.
	declareFlags func(*pflag.FlagSet)
	// ownFormats are values of --format that only this command has.
	ownFormats []string

	// run does the work. SIGTERM and SIGHUP cancel its context, and so does Ctrl-C unless handlesCtrlC is set.
	run          func(*app, context.Context) error
	handlesCtrlC bool
}

// anyNumber is a maxOperands that sets no limit.
const anyNumber = math.MaxInt

func (c command) fullName() string { return strings.TrimSpace("minihive " + c.name) }

func findCommand(name string) (command, error) {
	var names []string
	for _, c := range subcommands() {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	err := diag.Errorf("there is no command %q", name).Hint("give SQL with -e, and a script with -f")
	return command{}, err.Suggest(name, names)
}

func (c command) checkOperands(operands []string) error {
	switch {
	case len(operands) < c.minOperands:
		return fmt.Errorf("%s needs %s", c.name, c.operands)
	case len(operands) <= c.maxOperands:
		return nil
	case c.maxOperands == 0:
		return fmt.Errorf("%s takes no argument, but was given %q", c.name, operands[0])
	}
	return fmt.Errorf("%s takes %s, but was given %d arguments", c.name, c.operands, len(operands))
}
