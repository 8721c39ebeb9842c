package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	configName = "minihive.toml"
	// maxCombinations bounds how often one script is checked.
	maxCombinations = 64
)

// Defaults are what a script starts with.
type Defaults struct {
	Database  string
	Variables map[string][]string // each with one value or several
}

// section is the top of a project file, or its part for one folder.
type section struct {
	Database  string
	Variables map[string]any
}

type config struct {
	section
	Folders map[string]section
	dir     string
}

// Configs finds the project files of scripts, and reads each once. The zero value is ready.
type Configs struct{ byDir map[string]*config }

// Defaults returns what the nearest project file at or above a script says of it.
func (c *Configs) Defaults(script string) (Defaults, error) {
	defaults := Defaults{Variables: map[string][]string{}}
	path, err := filepath.Abs(script)
	if err != nil {
		return defaults, err
	}
	found, err := c.nearest(filepath.Dir(path))
	if found == nil {
		return defaults, err
	}
	defaults.add(found.section)
	for _, folder := range slices.Sorted(maps.Keys(found.Folders)) { // a folder sorts before those within it
		if vfs.Within(path, filepath.Join(found.dir, folder)) {
			defaults.add(found.Folders[folder])
		}
	}
	return defaults, nil
}

func (c *Configs) nearest(dir string) (*config, error) {
	if known, ok := c.byDir[dir]; ok {
		return known, nil
	}
	found, err := readConfig(dir)
	if above := filepath.Dir(dir); found == nil && err == nil && above != dir {
		found, err = c.nearest(above)
	}
	if err != nil {
		return nil, err
	}
	if c.byDir == nil {
		c.byDir = map[string]*config{}
	}
	c.byDir[dir] = found
	return found, nil
}

// readConfig returns nil if the folder has no project file.
func readConfig(dir string) (*config, error) {
	path := filepath.Join(dir, configName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	read := &config{dir: dir}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(read)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, diag.InFile(path, "there is no key %s", strings.Join(unknown.Errors[0].Key(), ".")).
			Hint("use database, variables and folders")
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, diag.InFile(path, "line %d: %w", line, err)
	}
	if err != nil {
		return nil, diag.InFile(path, "%w", err)
	}
	return read, nil
}

func (d *Defaults) add(s section) {
	if s.Database != "" {
		d.Database = s.Database
	}
	for name, given := range s.Variables {
		list, isList := given.([]any)
		if !isList {
			list = []any{given}
		}
		d.Variables[name] = nil
		for _, item := range list {
			d.Variables[name] = append(d.Variables[name], fmt.Sprint(item))
		}
	}
}

// Combinations lists every way to give each variable one of its values. The first has the first of each.
func (d Defaults) Combinations() ([]map[string]string, error) {
	combinations := []map[string]string{{}}
	for _, name := range slices.Sorted(maps.Keys(d.Variables)) {
		var extended []map[string]string
		for _, combination := range combinations {
			for _, given := range d.Variables[name] {
				next := maps.Clone(combination)
				next[name] = given
				extended = append(extended, next)
			}
		}
		if len(extended) > maxCombinations {
			return nil, diag.Errorf("the values of the variables make more than %d combinations", maxCombinations).Hint("list fewer")
		}
		if len(extended) > 0 {
			combinations = extended
		}
	}
	return combinations, nil
}
