// Package dfs carries out Hadoop's common file commands, such as -ls, -put and -rm, on the files that a session can reach.
package dfs

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/access"
)

// ErrFalse is the answer of a -test that does not hold.
var ErrFalse = errors.New("the test does not hold")

// Shell runs file commands.
type Shell struct {
	Files access.FileSystem
	Out   io.Writer
	// Root is the value of minihive.root. Files under it may be deleted, as those in the warehouse may.
	Root string
	// CallerOwnsLocalFiles makes the local side of -put and -get mean the files that the caller sees, whatever the root.
	CallerOwnsLocalFiles bool
}

// call is one command being run.
type call struct {
	*Shell
	ctx      context.Context
	options  []string // without their dashes
	operands []string
	// writesCallersFiles lifts the guard on replacing local files.
	writesCallersFiles bool
}

func (c *call) has(option string) bool { return slices.Contains(c.options, option) }

type command struct {
	run         func(*call) error
	options     string // those that it accepts
	minOperands int
	implied     string // an option that its name stands for
}

var commands = map[string]command{
	"ls":            {run: (*call).list, options: "R d h C"},
	"lsr":           {run: (*call).list, options: "d h C", implied: "R"},
	"du":            {run: (*call).usage, options: "s h", minOperands: 1},
	"count":         {run: (*call).count, options: "h", minOperands: 1},
	"cat":           {run: (*call).cat, options: "ignoreCrc", minOperands: 1},
	"test":          {run: (*call).test, options: "e d f s z", minOperands: 1},
	"mkdir":         {run: (*call).makeFolders, options: "p", minOperands: 1},
	"touchz":        {run: (*call).touch, minOperands: 1},
	"rm":            {run: (*call).remove, options: "r R f skipTrash", minOperands: 1},
	"rmr":           {run: (*call).remove, options: "f skipTrash", minOperands: 1, implied: "r"},
	"rmdir":         {run: (*call).removeEmpty, minOperands: 1},
	"cp":            {run: (*call).copy, options: "f p d", minOperands: 2},
	"mv":            {run: (*call).move, minOperands: 2},
	"put":           {run: (*call).put, options: "f p d l", minOperands: 2},
	"copyFromLocal": {run: (*call).put, options: "f p d l", minOperands: 2},
	"get":           {run: (*call).get, options: "f p ignoreCrc", minOperands: 1},
	"copyToLocal":   {run: (*call).get, options: "f p ignoreCrc", minOperands: 1},
	"getmerge":      {run: (*call).getMerged, options: "nl", minOperands: 2},
	"chmod":         {run: (*call).ignoreAttribute, options: "R", minOperands: 2},
	"chown":         {run: (*call).ignoreAttribute, options: "R", minOperands: 2},
	"chgrp":         {run: (*call).ignoreAttribute, options: "R", minOperands: 2},
	"setrep":        {run: (*call).ignoreAttribute, options: "R w", minOperands: 2},
}

// Run carries out one command, such as -rm -r /staging.
func (s *Shell) Run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return diag.Errorf("dfs needs a command, such as -ls")
	}
	name := strings.TrimPrefix(args[0], "-")
	cmd, known := commands[name]
	if !known {
		return diag.Errorf("minihive does not have dfs %s", args[0]).Hint("it has -%s", strings.Join(slices.Sorted(maps.Keys(commands)), ", -"))
	}
	c := &call{Shell: s, ctx: ctx, options: []string{cmd.implied}, operands: args[1:]}
	for len(c.operands) > 0 && strings.HasPrefix(c.operands[0], "-") {
		option := c.operands[0][1:]
		if !slices.Contains(strings.Fields(cmd.options), option) {
			return diag.Errorf("dfs -%s has no option -%s", name, option)
		}
		c.options = append(c.options, option)
		c.operands = c.operands[1:]
	}
	if len(c.operands) < cmd.minOperands {
		return diag.Errorf("dfs -%s needs more arguments", name)
	}
	if err := cmd.run(c); err != nil {
		return diag.Errorf("dfs -%s: %w", name, err)
	}
	return nil
}

// Words splits the text of a command at spaces that are outside quotes.
func Words(text string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	endWord := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for _, r := range text {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && strings.ContainsRune(" \t\r\n", r):
			endWord()
		default:
			word.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil, diag.Errorf("this dfs command has a %c that is not closed", quote)
	}
	endWord()
	return words, nil
}
