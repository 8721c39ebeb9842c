package serde

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/delimited"
)

// templatePart is a piece of output.format.string, which is a format of Java's in which every argument is a string.
type templatePart struct {
	literal string
	column  int    // or -1, if there is only the literal
	verb    string // for package fmt
	isUpper bool
}

func parseTemplate(source string, columns int) ([]templatePart, error) {
	specifier := regexp.MustCompile(`%(?:(\d{1,6})\$)?(-?\d{0,6}(?:\.\d{1,6})?)(.?)`)
	var parts []templatePart
	inTurn, done := 0, 0
	for _, at := range specifier.FindAllStringIndex(source, -1) {
		groups := specifier.FindStringSubmatch(source[at[0]:])
		position := groups[1]
		size := groups[2]
		conversion := groups[3]
		part := templatePart{literal: source[done:at[0]], column: -1, verb: "%" + size + "s", isUpper: conversion == "S"}
		done = at[1]
		switch {
		case conversion == "%":
			part.literal += "%"
		case conversion == "n":
			part.literal += "\n"
		case !strings.EqualFold(conversion, "s"):
			return nil, fmt.Errorf("has %s, but every value is a string, which needs %%s", groups[0])
		case position == "":
			part.column = inTurn
			inTurn++
		default:
			number, _ := strconv.Atoi(position) // the pattern admits only digits
			part.column = max(number-1, 0)
		}
		if part.column >= columns {
			return nil, fmt.Errorf("asks for more than the table's %d columns", columns)
		}
		parts = append(parts, part)
	}
	return append(parts, templatePart{literal: source[done:], column: -1}), nil
}

func (p templatePart) append(dst []byte, values delimited.Lines) []byte {
	dst = append(dst, p.literal...)
	if p.column < 0 {
		return dst
	}
	value := values.At(p.column)
	if p.isUpper {
		value = bytes.ToUpper(value)
	}
	return fmt.Appendf(dst, p.verb, value)
}
