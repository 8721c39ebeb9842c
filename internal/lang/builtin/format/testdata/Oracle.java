import java.io.*;
import java.text.*;
import java.util.*;

/** Answers lines of: printf or format_number, a pattern, a type, and a value. */
public class Oracle {
  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    PrintWriter out = new PrintWriter(System.out);
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] cells = line.split("\t", -1);
      try {
        Object value = value(cells[2], cells[3]);
        out.println(cells[0].equals("printf") ? String.format(cells[1], value) : new DecimalFormat(cells[1]).format(value));
      } catch (RuntimeException e) {
        out.println("FAILED");
      }
    }
    out.flush();
  }

  static Object value(String type, String text) {
    return switch (type) {
      case "tinyint" -> Byte.valueOf(text);
      case "int" -> Integer.valueOf(text);
      case "bigint" -> Long.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "boolean" -> Boolean.valueOf(text);
      default -> text;
    };
  }
}
