package main

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
)

// These options of beeline concern a connection or a terminal. They are accepted, and have no effect.
const (
	idleBeelineSwitches = "autocommit autosave color fastconnect incremental showdbinprompt showelapsedtime shownestederrs " +
		"showwarnings truncatetable trimscripts verbose report convertbinaryarraytostring"
	idleBeelineValues = "isolation maxwidth maxheight maxhistoryrows incrementalbufferrows fetchsize property-file service"
)

// beeline is the beeline command. It connects to nothing: the statements run here.
type beeline struct {
	*app
	flags   *pflag.FlagSet
	output  render.Beeline
	address string
}

func newBeeline(a *app) *beeline {
	b := &beeline{app: a, flags: command{}.ownFlags()}
	b.declare(b.flags)
	for name := range strings.FieldsSeq(idleBeelineSwitches) {
		b.flags.Bool(name, false, "")
	}
	for name := range strings.FieldsSeq(idleBeelineValues) {
		b.flags.String(name, "", "")
	}
	for short, name := range map[string]string{"n": "user", "p": "password", "w": "password-file", "d": "driver", "a": "authtype"} {
		b.flags.StringP(name, short, "", "")
	}
	b.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ToLower(name))
	})
	return b
}

func (b *beeline) declare(flags *pflag.FlagSet) {
	shared := scriptCommand().flags(&b.options)
	for name := range strings.FieldsSeq("execute file init warehouse root database hiveconf silent help") {
		flags.AddFlag(shared.Lookup(name))
	}
	flags.StringArrayVar(&b.variables, "hivevar", nil, "define the variable `K=V`, for ${K}")
	flags.StringVarP(&b.address, "url", "u", "", "take the database and the variables from this JDBC `ADDRESS`")
	flags.BoolVar(&b.force, "force", false, "go on after a statement fails")
	flags.StringVar(&b.output.Format, "outputformat", "table", "print in this `FORMAT`: "+strings.Join(render.BeelineFormats, ", "))
	flags.BoolVar(&b.output.ShowHeader, "showHeader", true, "print the columns' names, unless =false")
	flags.BoolVar(&b.output.NullEmptyString, "nullemptystring", false, "print nothing for NULL")
	flags.BoolVar(&b.output.EscapeCRLF, "escapeCRLF", false, `print line ends as \r and \n`)
	flags.IntVar(&b.output.HeaderInterval, "headerInterval", 100, "repeat a table's header after this many `ROWS`")
	flags.IntVar(&b.output.MaxColumnWidth, "maxColumnWidth", 50, "pad a table's cells to at most this `WIDTH`")
	flags.StringVar(&b.output.Delimiter, "delimiterForDSV", "|", "separate the cells of dsv with this `CHARACTER`")
}

func beelineCommand() command {
	c := scriptCommand()
	c.description = "Linked as beeline, minihive runs HiveQL on this machine, and prints as beeline does. It connects to no server."
	c.example = "beeline -u jdbc:hive2://host:10000/sales --outputformat=csv2 -f daily.hql"
	c.sharedFlags = ""
	return c
}

func (b *beeline) parseFlags(args []string) error {
	args = doubleDashes(args)
	// Without a value, -p asks for the password.
	at := slices.Index(args, "-p")
	if at >= 0 && (at == len(args)-1 || len(args[at+1]) == len("-e") && args[at+1][0] == '-' || strings.HasPrefix(args[at+1], "--")) {
		args = slices.Delete(args, at, at+1)
	}
	if err := b.flags.Parse(args); err != nil {
		return err
	}
	if b.flags.NArg() > 0 && len(b.texts) == 0 {
		return errors.New("beeline takes arguments only after -e")
	}
	b.texts = append(b.texts, b.flags.Args()...)
	return nil
}

// isBeelineLine reports whether beeline would accept a command line, and that has one of beeline's own flags.
func isBeelineLine(args []string) bool {
	b := newBeeline(&app{})
	if b.parseFlags(args) != nil {
		return false
	}
	if service := b.flags.Lookup("service"); service.Changed {
		return service.Value.String() == "beeline"
	}
	ours := scriptCommand().flags(&options{})
	found := false
	b.flags.Visit(func(flag *pflag.Flag) { found = found || ours.Lookup(flag.Name) == nil && flag.Name != "driver" })
	return found
}

func (a *app) parseBeeline(args []string) (command, error) {
	b := newBeeline(a)
	a.client = b
	c := beelineCommand()
	if err := b.parseFlags(args); err != nil {
		return c, err
	}
	if a.help {
		c.declareFlags = (&beeline{app: &app{}}).declare
		return c.helpCommand(), nil
	}
	address, err := parseJDBCAddress(b.address)
	if err != nil {
		return c, err
	}
	a.database = cmp.Or(a.database, address.database)
	a.variables = append(address.variables, a.variables...)
	a.settings = append(address.settings, a.settings...)
	a.initFiles = append(existingFiles(".hiverc", a.hiveConfigDir()), a.initFiles...)
	a.fillDefaults(false)
	return c, errors.Join(b.checkFormat(), a.validate(c))
}

func (b *beeline) checkFormat() error {
	b.output.Format = strings.ToLower(b.output.Format)
	if !slices.Contains(render.BeelineFormats, b.output.Format) {
		return diag.Errorf("there is no output format %s", b.output.Format).Hint("use one of %s", strings.Join(render.BeelineFormats, ", "))
	}
	return nil
}

// translate rewrites each line that is one of beeline's own commands, which need no semicolon.
func (*beeline) translate(script string) string {
	ownCommand := regexp.MustCompile(`(?m)^[ \t]*!(connect|close|closeall|quit|q|exit|run|set|outputformat|sh)\b(.*?);?[ \t]*\r?$`)
	return ownCommand.ReplaceAllStringFunc(script, func(line string) string {
		parts := ownCommand.FindStringSubmatch(line)
		switch verb, rest := parts[1], parts[2]; verb {
		case "connect":
			return connectStatements(rest)
		case "close", "closeall":
			return ""
		case "quit", "q", "exit":
			return "QUIT;"
		case "run":
			return "SOURCE" + rest + ";"
		case "outputformat":
			return "!set outputformat" + rest + ";"
		default:
			return "!" + verb + rest + ";"
		}
	})
}

func (b *beeline) intercept(statement engine.Statement) (bool, error) {
	words := strings.Fields(statement.Text)
	if len(words) != 3 || words[0] != "!set" {
		return false, nil
	}
	if err := b.flags.Set(words[1], words[2]); err != nil {
		return true, err
	}
	return true, b.checkFormat()
}

// writer guards CSV only if asked to in so many words, since the programs that read beeline's output expect it as it is.
func (b *beeline) writer(columns []types.Field, settings conf.Settings) render.Writer {
	output := b.output
	output.Guard = output.Format == "csv2" && conf.GuardCSV.IsSet(settings) && conf.GuardCSV.Get(settings)
	return output.New(b.stdout, columns)
}

func (b *beeline) summarize(result *engine.Result, rows int, elapsed time.Duration) {
	var summary string
	switch hasColumns := len(result.Columns()) > 0; {
	case hasColumns && rows > 0:
		summary = plural(rows, "row") + " selected"
	case hasColumns:
		summary = "No rows selected"
	case result.Plan != nil && result.Plan.Graph != nil:
		summary = "Unknown rows affected"
	default:
		summary = "No rows affected"
	}
	b.stderr.printf("%s (%.3f seconds)", summary, elapsed.Seconds())
}

func (a *app) isBeeline() bool {
	_, is := a.client.(*beeline)
	return is
}
