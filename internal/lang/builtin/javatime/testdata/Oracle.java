import java.io.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

/** Answers lines of: format or parse, SIMPLE or a resolver style, a zone, a pattern, and milliseconds or a text. */
public class Oracle {
  static final Date CENTURY_START = Date.from(Instant.parse("1945-06-15T00:00:00Z"));

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    PrintWriter out = new PrintWriter(System.out);
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] cells = line.split("\t", -1);
      try {
        boolean format = cells[0].equals("format");
        ZoneId zone = ZoneId.of(cells[2]);
        out.println(cells[1].equals("SIMPLE")
            ? simple(format, zone, cells[3], cells[4])
            : dateTime(format, ResolverStyle.valueOf(cells[1]), zone, cells[3], cells[4]));
      } catch (RuntimeException | ParseException e) {
        out.println("FAILED");
      }
    }
    out.flush();
  }

  static Object simple(boolean format, ZoneId zone, String pattern, String value) throws ParseException {
    SimpleDateFormat simple = new SimpleDateFormat(pattern);
    simple.setTimeZone(TimeZone.getTimeZone(zone));
    simple.set2DigitYearStart(CENTURY_START);
    return format ? simple.format(new Date(Long.parseLong(value))) : simple.parse(value).getTime();
  }

  static Object dateTime(boolean format, ResolverStyle style, ZoneId zone, String pattern, String value) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    DateTimeFormatter formatter = builder.toFormatter().withResolverStyle(style).withZone(zone);
    if (format) {
      return formatter.format(Instant.ofEpochMilli(Long.parseLong(value)));
    }
    java.time.temporal.TemporalAccessor parsed = formatter.parseBest(value, ZonedDateTime::from, LocalDate::from);
    LocalDateTime local = parsed instanceof LocalDate date
        ? date.atStartOfDay()
        : LocalDateTime.ofInstant(Instant.from(parsed), zone);
    return local.atZone(zone).toInstant().toEpochMilli();
  }
}
