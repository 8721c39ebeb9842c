package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// options are what every command's line may say.
type options struct {
	args []string // after the subcommand's name

	texts, files, initFiles []string
	variables, settings     []string // as KEY=VALUE
	warehouse, database     string
	root                    string
	format                  string
	silent, verbose         bool
	namesWarehouse          bool // --warehouse was given
	cpuProfile              string
	configDir               string // of hive-site.xml
	force                   bool   // go on after a failure
	help, version           bool
}

// declare adds the shared flags. A word in backquotes names the flag's value in the help.
func (o *options) declare(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&o.texts, "execute", "e", nil, "run this `SQL`")
	flags.StringArrayVarP(&o.files, "file", "f", nil, "run the script in `FILE`")
	flags.StringArrayVarP(&o.initFiles, "init", "i", nil, "run the script in `FILE` first")
	flags.StringVar(&o.warehouse, "warehouse", "", "keep tables and statistics in `DIR`\n"+
		"(default $MINIHIVE_WAREHOUSE, else ./minihive-warehouse)")
	flags.StringVar(&o.root, "root", "", "put every absolute path and URI that a script names under `DIR`\n(default $MINIHIVE_ROOT)")
	flags.StringVar(&o.database, "database", "", "start in the database `NAME`")
	flags.StringArrayVarP(&o.variables, "hivevar", "d", nil, "define the variable `K=V`, for ${K}; also --define")
	flags.StringArrayVar(&o.settings, "hiveconf", nil, "change a setting, as SET `K=V` does")
	flags.StringVar(&o.format, "format", "", "print in this `FORMAT`: hive, table, csv, tsv or json\n"+
		"(default table on a terminal, else hive)")
	flags.BoolVarP(&o.silent, "silent", "S", false, "print nothing but results and errors")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "print each statement before its rows")
	flags.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to `FILE`, for go tool pprof")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
}

func (o *options) fillDefaults(stdoutIsTerminal bool) {
	o.namesWarehouse = o.warehouse != ""
	o.warehouse = cmp.Or(o.warehouse, os.Getenv("MINIHIVE_WAREHOUSE"), "minihive-warehouse")
	o.root = cmp.Or(o.root, os.Getenv("MINIHIVE_ROOT"))
	o.findClusterScripts(o.files)
	o.findClusterScripts(o.initFiles)
	switch {
	case o.format != "":
		o.format = strings.ToLower(o.format)
	case stdoutIsTerminal && !o.silent:
		o.format = render.Table
	default:
		o.format = render.Hive
	}
}

// findClusterScripts looks under the root for the scripts that are given as URIs, as in hive -f hdfs://host/daily.hql.
func (o *options) findClusterScripts(files []string) {
	for i, file := range files {
		if vfs.Scheme(file) != "" {
			files[i] = vfs.UnderRoot(o.root, file)
		}
	}
}

func (o *options) validate(c command) error {
	formats := slices.Concat(render.Formats, c.ownFormats)
	if !slices.Contains(formats, o.format) {
		return diag.Errorf("there is no format %s", o.format).Hint("use one of %s", strings.Join(formats, ", "))
	}
	for _, pair := range slices.Concat(o.variables, o.settings) {
		key, _, found := strings.Cut(pair, "=")
		if !found || key == "" {
			return fmt.Errorf("%q is not of the form KEY=VALUE", pair)
		}
	}
	if len(o.texts) > 0 && len(o.files) > 0 {
		return diag.Errorf("-e and -f cannot be used together").Hint("use -i for a script that is to run first")
	}
	return nil
}
