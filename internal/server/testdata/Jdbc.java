import java.sql.*;
import org.apache.hive.jdbc.HiveStatement;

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

      HiveStatement endless = (HiveStatement) connection.createStatement();
      new Thread(() -> cancelOnceRunning(endless)).start();
      printFailure(endless, args[1]);
      printFailure(connection.createStatement(), "SELECT * FROM gone");
    }
  }

  static void cancelOnceRunning(HiveStatement statement) {
    try {
      while (statement.getYarnATSGuid() == null) { // until it has a handle
        Thread.sleep(50);
      }
      statement.cancel();
    } catch (InterruptedException | SQLException failure) {
      throw new IllegalStateException(failure);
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
