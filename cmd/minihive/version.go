package main

import (
	"context"
	"runtime/debug"
)

func versionCommand() command {
	return command{
		name:        "version",
		summary:     "print the version",
		description: "Prints the version of minihive.",
		example:     "minihive version",
		run:         (*app).printVersion,
	}
}

func (a *app) printVersion(context.Context) error {
	a.printf("minihive %s\n", version())
	return nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
