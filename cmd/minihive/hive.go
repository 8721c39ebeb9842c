package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// hiveCLI is the hive command.
type hiveCLI struct{ *app }

func (a *app) parseHive(args []string) (command, error) {
	c := scriptCommand()
	var service, auxiliaryJars string
	c.declareFlags = func(flags *pflag.FlagSet) {
		flags.StringVar(&a.configDir, "config", "", "read hive-site.xml and .hiverc from `DIR` (default $HIVE_CONF_DIR)")
		flags.StringVar(&auxiliaryJars, "auxpath", "", "load Java functions from these `JARS` too")
		flags.StringVar(&service, "service", "cli", "run the `SERVICE` cli or beeline")
	}
	flags := c.flags(&a.options)
	if err := flags.Parse(doubleDashes(args)); err != nil {
		return c, err
	}
	switch {
	case a.help:
		return c.helpCommand(), nil
	case a.version:
		return versionCommand(), nil
	case service != "cli":
		return c, diag.Errorf("minihive does not stand in for the service %s", service).Hint("see minihive --help")
	case flags.NArg() > 0:
		return c, fmt.Errorf("hive takes no argument, but was given %q", flags.Arg(0))
	}
	if auxiliaryJars != "" {
		a.settings = append(a.settings, conf.AuxiliaryJars.Key+"="+auxiliaryJars)
	}
	if len(a.initFiles) == 0 {
		home, _ := os.UserHomeDir() // a process may have none
		a.initFiles = existingFiles(".hiverc", inHiveHome("bin"), a.hiveConfigDir(), home)
	}
	a.client = hiveCLI{a}
	a.fillDefaults(false)
	return c, a.validate(c)
}

// existingFiles lists the files of a name in some folders, of which any may be empty.
func existingFiles(name string, folders ...string) []string {
	var files []string
	for _, folder := range folders {
		file := filepath.Join(folder, name)
		if _, err := os.Stat(file); folder != "" && err == nil {
			files = append(files, file)
		}
	}
	return files
}

func (hiveCLI) translate(script string) string           { return script }
func (hiveCLI) intercept(engine.Statement) (bool, error) { return false, nil }

func (h hiveCLI) summarize(result *engine.Result, rows int, elapsed time.Duration) {
	if result.Plan == nil {
		return
	}
	fetched := ""
	if rows > 0 {
		fetched = fmt.Sprintf(", Fetched: %d row(s)", rows)
	}
	h.stderr.printf("OK")
	h.stderr.printf("Time taken: %.3f seconds%s", elapsed.Seconds(), fetched)
}
