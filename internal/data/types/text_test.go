package types

import (
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for days := int64(-800_000); days < 3_000_000; days += 1 + days&3 {
		wantYear, wantMonth, wantDay := time.Unix(days*SecondsPerDay, 0).UTC().Date()
		year, month, day := CivilFromDays(days)
		if year != wantYear || month != int(wantMonth) || day != wantDay || YearFromDays(days) != year {
			t.Fatalf("day %d is %d-%d-%d, not %d-%d-%d", days, year, month, day, wantYear, wantMonth, wantDay)
		}
		lastDay := time.Date(year, wantMonth+1, 0, 0, 0, 0, 0, time.UTC).Day()
		if DaysFromCivil(year, month, day) != days || DaysInMonth(year, month) != lastDay {
			t.Fatalf("%d-%d-%d does not lead back to day %d, or its month has another length", year, month, day, days)
		}
	}
}

func TestTypesParseAsTheyPrint(t *testing.T) {
	for _, want := range []Type{
		Int, Decimal(38, 38), Varchar(7), DayTime, Struct(), Map(Char(2), Array(Struct(Field{"a b", Decimal(5, 1)}, Field{"c", Date}))),
	} {
		var got Type
		if err := got.UnmarshalText([]byte(want.String())); err != nil || got != want {
			t.Errorf("%s parses as %s, %v", want, got, err)
		}
	}
	for _, text := range []string{"", "integer8", "decimal(39,0)", "decimal(2,3)", "char", "array<int", "map<int>", "struct<a>"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q parses as %s", text, got)
		}
	}
}

func TestTextForms(t *testing.T) {
	for _, c := range []struct {
		t          Type
		text, want string
	}{
		{TinyInt, " -128 ", "-128"},
		{TinyInt, "128", "NULL"},
		{Int, "12.9", "12"},
		{Int, "1e3", "NULL"},
		{BigInt, "-9223372036854775808", "-9223372036854775808"},
		{BigInt, "18446744073709551617", "NULL"},
		{Double, "1e7", "1.0E7"},
		{Double, "9999999", "9999999.0"},
		{Double, ".00099d", "9.9E-4"},
		{Double, "4.9e-324", "4.9E-324"},
		{Double, "-Infinity", "-Infinity"},
		{Double, "inf", "NULL"},
		{Float, "0.1", "0.1"},
		{Float, "102936432", "1.02936432E8"},
		{Float, "1e10", "1.0E10"},
		{Double, "-4611686018427387904", "-4.6116860184273879E18"},
		{Decimal(5, 2), "-1.005", "-1.01"},
		{Decimal(5, 2), "999.995", "NULL"},
		{Decimal(5, 2), "5e-3", "0.01"},
		{Decimal(5, 2), "5e-4", "0.00"},
		{Decimal(5, 2), "0e999999", "0.00"},
		{Decimal(5, 2), ".", "NULL"},
		{Char(4), "né ", "né  "},
		{Varchar(2), "éèê", "éè"},
		{Date, "2024-2-29 junk", "2024-02-29"},
		{Date, "2023-02-29", "NULL"},
		{Date, "2024-02-29_07", "2024-02-29"},
		{Date, "2024-02-2900", "2024-02-29"},
		{Date, "03-08-2024", "NULL"},
		{Timestamp, "1969-12-31T23:59:59.50", "1969-12-31 23:59:59.5"},
		{Timestamp, "2024-01-02", "2024-01-02 00:00:00"},
		{Timestamp, "2024-01-02 03:04:10 Europe/Paris", "2024-01-02 03:04:10"},
		{Timestamp, "2024-01-02 24:00:00", "NULL"},
		{YearMonth, "-1-02", "-1-2"},
		{DayTime, "-1 2:3:4.5", "-1 02:03:04.500000000"},
	} {
		if value, _ := ParseText(c.t, []byte(c.text)); Text(c.t, value) != c.want {
			t.Errorf("%q as %s is %s, not %s", c.text, c.t, Text(c.t, value), c.want)
		}
	}
}
