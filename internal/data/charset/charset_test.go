package charset

import (
	"encoding/hex"
	"testing"
)

// The bytes are those that Java's String.getBytes gives.
func TestJavaNamesAndBytes(t *testing.T) {
	for _, c := range []struct{ name, text, raw, back string }{
		{"utf8", "é", "c3a9", "é"},
		{"UTF-16", "é", "feff00e9", "é"},
		{"UTF_16LE", "é", "e900", "é"},
		{"utf-16", "", "", ""},
		{"ascii", "aéb", "613f62", "a?b"},
		{"ISO8859_1", "é€", "e93f", "é?"},
		{"ISO-8859-15", "€", "a4", "€"},
		{"Cp1251", "Я", "df", "Я"},
		{"windows-1252", "€", "80", "€"},
		{"cp037", "A", "c1", "A"},
		{"KOI8_R", "Я", "f1", "Я"},
		{"gb2312", "北京", "b1b1bea9", "北京"},
		{"GB18030", "€", "a2e3", "€"},
		{"Big5", "台北", "a578a55f", "台北"},
		{"SJIS", "東京", "938c8b9e", "東京"},
		{"EUC-KR", "서울", "bcadbfef", "서울"},
	} {
		codec, err := NewCodec(c.name)
		if err != nil {
			t.Fatal(err)
		}
		raw, err := codec.AppendEncoded(nil, []byte(c.text))
		if err != nil || hex.EncodeToString(raw) != c.raw {
			t.Errorf("%s in %s is %x, %v; want %s", c.text, c.name, raw, err, c.raw)
		}
		back, err := codec.AppendDecoded(nil, raw)
		if err != nil || string(back) != c.back {
			t.Errorf("%x in %s is %s, %v; want %s", raw, c.name, back, err, c.back)
		}
	}
}

func TestUnknownNames(t *testing.T) {
	for _, name := range []string{"", "klingon", "UTF-7", "UTF"} {
		if _, err := Lookup(name); err == nil {
			t.Errorf("%q was found", name)
		}
	}
}
