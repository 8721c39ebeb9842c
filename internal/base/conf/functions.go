package conf

// The settings that change the answer of a function or a cast.
var (
	DateFormatter = declare("hive.datetime.formatter", "", oneOf("", "datetime", "simple"),
		"`DATETIME` or `SIMPLE` makes date patterns exactly those of Java's DateTimeFormatter or SimpleDateFormat. "+
			"Unset, both are accepted.")
	DateResolverStyle = declare("hive.datetime.formatter.resolver.style", "SMART", oneOf("smart", "strict", "lenient"),
		"How DateTimeFormatter treats a field that is out of range: `SMART`, `STRICT` or `LENIENT`.")
	IntTimestampInSeconds = declare("hive.int.timestamp.conversion.in.seconds", "false", boolean,
		"An integer cast to TIMESTAMP counts seconds since 1970; false, milliseconds.")
	StrictTimestampConversion = declare("hive.strict.timestamp.conversion", "false", boolean,
		"Refuse casts between numbers and dates or timestamps. Hive 4 has this on by default.")
	MaskingAlgorithm = declare("hive.masking.algo", "sha256", text,
		"`sha512` makes that the digest of `mask_hash`.")
	CompatLevel = declare("hive.compat", "0.12", text,
		"With `0.13` or `latest`, the quotient of two integers is a DECIMAL instead of a DOUBLE.")
	GoogleRegexEngine = declare("hive.use.googleregex.engine", "false", boolean,
		"RLIKE takes the regular expressions of RE2 instead of Java's.")
)
