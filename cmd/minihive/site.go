package main

import (
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

func (o *options) hiveConfigDir() string {
	return cmp.Or(o.configDir, os.Getenv("HIVE_CONF_DIR"), inHiveHome("conf"))
}

// inHiveHome is empty if $HIVE_HOME is.
func inHiveHome(name string) string {
	home := os.Getenv("HIVE_HOME")
	if home == "" {
		return ""
	}
	return filepath.Join(home, name)
}

// configureAsClient gives a session Hive's headers, and the settings of hive-site.xml.
func (a *app) configureAsClient(s *engine.Session) error {
	if err := s.Configure(conf.QualifiedHeaders.Key, "true"); err != nil {
		return err
	}
	for _, file := range existingFiles("hive-site.xml", a.hiveConfigDir()) {
		properties, err := readSite(file)
		if err != nil {
			return diag.InFile(file, "cannot read the settings: %w", err)
		}
		for _, p := range properties {
			key := strings.TrimSpace(p.Name)
			if key == conf.MetastoreURIs.Key && a.root != "" {
				continue
			}
			if key == conf.MetastoreURIs.Key {
				key = conf.SiteMetastoreURIs.Key
			}
			if err := s.Configure(key, strings.TrimSpace(p.Value)); err != nil {
				a.warn(diag.Warning{Text: file + ": " + err.Error()})
			}
		}
	}
	return nil
}

type siteProperty struct {
	Name  string `xml:"name"`
	Value string `xml:"value"`
}

func readSite(name string) ([]siteProperty, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var site struct {
		Properties []siteProperty `xml:"property"`
	}
	decoder := xml.NewDecoder(file)
	decoder.CharsetReader = decodeCharset
	err = decoder.Decode(&site)
	return site.Properties, err
}

func decodeCharset(name string, input io.Reader) (io.Reader, error) {
	charset, _ := ianaindex.IANA.Encoding(name) // nil unless it is both known and supported
	if charset == nil {
		return nil, diag.Errorf("the encoding %s is unknown", name)
	}
	return charset.NewDecoder().Reader(input), nil
}
