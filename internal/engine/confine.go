package engine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

// Confinement is what the user of a session may do who is not the owner of this machine.
type Confinement struct {
	// Paths may be named, besides the warehouse and the locations of its tables.
	Paths []string
	// AllowCode permits TRANSFORM and Java functions, which can do all that this process can.
	AllowCode bool
}

// Confine keeps the session from other files, from the environment, and from the settings that lead to either.
// It cannot be undone.
func (s *Session) Confine(user string, confinement Confinement) error {
	if err := s.Warehouse.Confine(confinement.Paths); err != nil {
		return err
	}
	s.Settings[conf.AllowCode.Key] = strconv.FormatBool(confinement.AllowCode)
	s.Settings[conf.User.Key] = user
	s.initial = maps.Clone(s.Settings)
	s.isConfined = true
	return nil
}

// ownersPrefixes start the keys that name servers, files, code or the machine's resources.
var ownersPrefixes = []string{
	"minihive.", "hive.metastore.", "metastore.", "fs.", "dfs.", "hadoop.", "hive.added.", "hive.aux.", "hive.reloadable.",
}

// clientsKeys are those of minihive's own that affect only the session.
var clientsKeys = []string{
	conf.RuntimeFilters.Key, conf.RulesOff.Key, conf.ValidatePlans.Key, conf.SubstituteFormat.Key, conf.StrictText.Key,
	conf.Sampling.Key, conf.LockTimeout.Key,
}

func (s *Session) mayChange(key string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return !s.isConfined || slices.Contains(clientsKeys, key) || !slices.ContainsFunc(ownersPrefixes, hasPrefix)
}

func (s *Session) setUnlessFixed(key, value string) error {
	if !s.mayChange(key) {
		return diag.Errorf("a client of the server cannot change %s", key).Hint("start the server with --hiveconf %s=…", key)
	}
	return s.State.Set(key, value)
}

// checkAllowed refuses, in a confined session, the statements that reach files past the warehouse's own checks.
func (s *Session) checkAllowed(statement Statement) error {
	verb := statement.Verb()
	switch {
	case !s.isConfined:
		return nil
	case verb == "source" || statement.IsShell():
		return diag.Errorf("a client of the server cannot run SOURCE, dfs or shell commands")
	case verb == "add":
		return s.Settings.CheckCode("ADD JAR and ADD FILE")
	default:
		return nil
	}
}
