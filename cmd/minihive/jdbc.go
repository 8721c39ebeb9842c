package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/minihive/minihive/internal/engine"
)

// jdbcAddress is what matters here of jdbc:hive2://host:port/database;options?settings#variables.
type jdbcAddress struct {
	database            string
	settings, variables []string // as KEY=VALUE
}

// parseJDBCAddress accepts the empty text too. Its error leaves the address out, since that may hold a password.
func parseJDBCAddress(text string) (jdbcAddress, error) {
	var address jdbcAddress
	rest, isHive := strings.CutPrefix(strings.Trim(text, `"'`), "jdbc:hive2://")
	if !isHive && text != "" {
		return address, errors.New("the address must start with jdbc:hive2://")
	}
	rest, variables, _ := strings.Cut(rest, "#")
	rest, settings, _ := strings.Cut(rest, "?")
	place, options, _ := strings.Cut(rest, ";")
	_, address.database, _ = strings.Cut(strings.TrimSuffix(place, "/"), "/")
	address.variables = append(pairsIn(options, "hivevar:"), pairsIn(variables, "")...)
	for _, pair := range append(pairsIn(options, "hiveconf:"), pairsIn(settings, "")...) {
		if !choosesService(pair) {
			address.settings = append(address.settings, pair)
		}
	}
	return address, nil
}

// choosesService reports whether a setting could make minihive reach a server, which an address never does.
func choosesService(pair string) bool {
	return strings.HasPrefix(pair, "hive.metastore.") || strings.HasPrefix(pair, "minihive.") || strings.HasPrefix(pair, "fs.")
}

// pairsIn returns the KEY=VALUE items of a list that start with prefix, without it.
func pairsIn(list, prefix string) []string {
	var pairs []string
	for item := range strings.SplitSeq(list, ";") {
		pair, found := strings.CutPrefix(item, prefix)
		if found && strings.Contains(pair, "=") {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// connectStatements does on one line what "!connect ADDRESS USER PASSWORD" does.
func connectStatements(arguments string) string {
	text, _, _ := strings.Cut(strings.TrimSpace(arguments), " ")
	address, err := parseJDBCAddress(text)
	if err != nil {
		return "!connect;" // which is refused
	}
	statements := "USE " + engine.QuoteName(cmp.Or(address.database, "default")) + ";"
	for _, pair := range address.settings {
		statements += " SET " + pair + ";"
	}
	for _, pair := range address.variables {
		statements += " SET hivevar:" + pair + ";"
	}
	return statements
}
