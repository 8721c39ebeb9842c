import java.io.*;
import java.util.regex.*;

/** Answers lines of a pattern and a text, in which R and N stand for line breaks, with the groups of every match. */
public class Oracle {
  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    PrintWriter out = new PrintWriter(System.out);
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] cells = line.split("\t", -1);
      try {
        out.println(matches(Pattern.compile(cells[0]).matcher(cells[1].replace('R', '\r').replace('N', '\n'))));
      } catch (RuntimeException e) {
        out.println("FAILED");
      }
    }
    out.flush();
  }

  static String matches(Matcher matcher) {
    StringBuilder all = new StringBuilder();
    while (matcher.find()) {
      for (int group = 0; group <= matcher.groupCount(); group++) {
        all.append(matcher.start(group)).append(':').append(matcher.end(group)).append(' ');
      }
      all.append(';');
    }
    return all.toString();
  }
}
