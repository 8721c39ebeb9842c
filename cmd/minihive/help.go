package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

// helpFor returns a command that prints the help of the command that words name.
func helpFor(words []string) (command, error) {
	subject, err := commandNamedBy(words)
	return subject.helpCommand(), err
}

func (c command) helpCommand() command {
	return command{run: func(a *app, _ context.Context) error { return c.writeHelp(a.stdout) }}
}

func (c command) writeHelp(out io.Writer) error {
	const gap = 3 // between columns
	var help strings.Builder
	fmt.Fprintf(&help, "%s\n\nUsage:\n  %s\n", c.description, c.usage())
	if c.name == "" {
		help.WriteString("  minihive COMMAND [flags] [arguments]\n\nCommands, each with its own --help:\n")
		for _, sub := range subcommands() {
			fmt.Fprintf(&help, "  %s\t%s\n", sub.name, sub.summary)
		}
	}
	fmt.Fprintf(&help, "\nExample:\n  %s\n", strings.ReplaceAll(c.example, "\n", "\n  "))
	if flags := c.flagsToShow(); len(flags) > 0 {
		help.WriteString("\nFlags, in any place:\n")
		for _, flag := range flags {
			help.WriteString(flagHelp(flag))
		}
	}
	columns := tabwriter.NewWriter(out, 0, 0, gap, ' ', 0)
	if _, err := io.WriteString(columns, help.String()); err != nil {
		return err
	}
	return columns.Flush()
}

func (c command) usage() string {
	parts := []string{c.fullName()}
	if len(c.flagsToShow()) > 0 {
		parts = append(parts, "[flags]")
	}
	return strings.TrimSpace(strings.Join(append(parts, c.operands), " "))
}

func (c command) flagsToShow() []*pflag.Flag {
	var shown []*pflag.Flag
	c.ownFlags().VisitAll(func(flag *pflag.Flag) { shown = append(shown, flag) })
	all := command{}.flags(&options{})
	for name := range strings.FieldsSeq(c.sharedFlags) {
		shown = append(shown, all.Lookup(name))
	}
	return shown
}

// flagHelp writes a flag as people type it, where pflag would show a switch as --silent[=true|false].
func flagHelp(flag *pflag.Flag) string {
	valueName, meaning := pflag.UnquoteUsage(flag)
	spelling := "--" + flag.Name
	isSwitch := flag.NoOptDefVal != ""
	if !isSwitch {
		spelling += " " + valueName
	}
	meaning = strings.ReplaceAll(meaning, "\n", "\n\t")
	if flag.Shorthand == "" {
		return fmt.Sprintf("      %s\t%s\n", spelling, meaning)
	}
	return fmt.Sprintf("  -%s, %s\t%s\n", flag.Shorthand, spelling, meaning)
}
