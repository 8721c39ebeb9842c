import java.sql.*;

/** Prints what Hive's JDBC driver sees at an address. The second argument is a query that never ends. */
public class Jdbc {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0], "ann", "")) {
      DatabaseMetaData about = connection.getMetaData();
      System.out.println(about.getDatabaseProductName() + " " + about.getDatabaseMajorVersion());
      print(about.getTables(null, "default", "ty%", null), "TABLE_NAME", "TABLE_TYPE");
      print(about.getColumns(null, "default", "typed", "h"), "COLUMN_NAME", "DATA_TYPE", "DECIMAL_DIGITS");

      Statement statement = connection.createStatement();
      ResultSet row = statement.executeQuery("SELECT * FROM typed WHERE a");
      row.next();
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        System.out.print(row.getMetaData().getColumnTypeName(i) + "=" + row.getString(i) + " ");
      }
      System.out.println();

      Thread canceller = new Thread(() -> {
        try {
          while (true) {
            Thread.sleep(300);
            statement.cancel();
          }
        } catch (InterruptedException | SQLException stopped) {
        }
      });
      canceller.start();
      printFailure(statement, args[1]);
      canceller.interrupt();
      printFailure(connection.createStatement(), "SELECT * FROM gone");
    }
  }

  static void print(ResultSet rows, String... columns) throws SQLException {
    while (rows.next()) {
      for (String column : columns) {
        System.out.print(rows.getString(column) + " ");
      }
      System.out.println();
    }
  }

  static void printFailure(Statement statement, String query) {
    try {
      statement.execute(query);
    } catch (SQLException failure) {
      System.out.println("SQLSTATE " + failure.getSQLState());
    }
  }
}
