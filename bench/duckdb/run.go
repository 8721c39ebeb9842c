package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
)

func run(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("run", flag.ExitOnError)
	text := flags.String("e", "", "the script")
	file := flags.String("f", "", "a file that holds the script; with neither, it is read from standard input")
	data := flags.String("data", "", "a directory with one Parquet directory per table")
	threads := flags.Int("threads", 0, "threads; 0 means all cores")
	if err := flags.Parse(args); err != nil {
		return err
	}
	script, err := readScript(*text, *file)
	if err != nil {
		return err
	}
	views, err := viewsFor(script, *data)
	if err != nil {
		return err
	}
	return execute(ctx, append(views, split(script)...), *threads)
}

func execute(ctx context.Context, statements []string, threads int) error {
	const bufferSize = 64 << 10
	settings := url.Values{"default_null_order": {"nulls_last_on_asc_first_on_desc"}} // Hive 4's order
	if threads > 0 {
		settings.Set("threads", strconv.Itoa(threads))
	}
	// The database is not closed: exiting is quicker, and the peer is timed as a whole process.
	db, err := open("", settings)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(os.Stdout, bufferSize)
	defer out.Flush()
	for _, statement := range statements {
		if returnsRows(statement) {
			err = printRows(ctx, db, statement, out)
		} else {
			_, err = db.ExecContext(ctx, statement)
		}
		if err != nil {
			return fmt.Errorf("%w\nin: %.2000s", err, statement)
		}
	}
	return out.Flush()
}

func readScript(text, file string) (string, error) {
	switch {
	case text != "":
		return text, nil
	case file != "":
		script, err := os.ReadFile(file)
		return string(script), err
	}
	script, err := io.ReadAll(os.Stdin)
	return string(script), err
}
