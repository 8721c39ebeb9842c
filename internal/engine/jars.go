package engine

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/jvm"
	"github.com/minihive/minihive/internal/model/meta"
)

// jarCommand carries out ADD, DELETE or LIST JAR.
func (s *Session) jarCommand(verb string, names []string, pos diag.Pos) (meta.Rows, error) {
	jars := conf.AddedJars.Get(s.Settings)
	if verb == "list" {
		return meta.TextRows("resource", jars), nil
	}
	if verb == "delete" && len(names) == 0 {
		jars = nil
	}
	for _, name := range names {
		// A missing jar is kept too, so that a call can give it as the cause of its failure.
		jar := strings.Trim(name, `'"`)
		path, found := s.LocalFile(jar)
		if found {
			jar = path
		}
		jars = slices.DeleteFunc(jars, func(other string) bool { return other == jar })
		if verb == "add" {
			jars = append(jars, jar)
			s.warnOfUselessJar(jar, found, pos)
		}
	}
	return meta.NoRows(), s.Settings.Set(conf.AddedJars.Key, strings.Join(jars, ","))
}

func (s *Session) warnOfUselessJar(jar string, found bool, pos diag.Pos) {
	if !found {
		s.Warn(diag.Warning{Pos: pos, Text: "ADD JAR has no effect: " + jar + " is not a local file"})
	} else if err := jvm.Check(s.Settings); err != nil {
		s.Warn(diag.Warning{Pos: pos, Text: "ADD JAR has no effect: " + err.Error()})
	}
}
