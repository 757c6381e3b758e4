import io.nvlog.derby.NvLogStatus;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Boots the Derby database at a URL, prints its orders, commits 200 more and leaves a change to all
 * of them unfinished. It then halts, or shuts down if its second argument is {@code closed}.
 */
public final class Orders {
  private Orders() {}

  public static void main(String[] args) throws SQLException {
    Connection connection = DriverManager.getConnection(args[0]);
    Statement statement = connection.createStatement();
    if (args[0].contains("create=true")) {
      statement.execute("CREATE TABLE ORDERS (ID INT PRIMARY KEY, AMOUNT INT, NOTE VARCHAR(500))");
      statement.execute(NvLogStatus.CREATE_FUNCTION);
    }
    ResultSet sums = row(statement, "SELECT COUNT(*), SUM(AMOUNT) FROM ORDERS");
    int count = sums.getInt(1);
    IO.println(count + " orders come to " + sums.getInt(2));
    row(statement, "VALUES SYSCS_UTIL.SYSCS_CHECK_TABLE('APP', 'ORDERS')");

    PreparedStatement insert = connection.prepareStatement("INSERT INTO ORDERS VALUES (?, 3, ?)");
    for (int id = count; id < count + 200; id++) {
      insert.setInt(1, id);
      insert.setString(2, "x".repeat(id % 500));
      insert.execute();
    }
    ResultSet status = row(statement, NvLogStatus.QUERY);
    IO.println("on " + status.getString("MEDIUM") + " " + status.getLong("CAPACITY_BYTES"));
    IO.println("the ring alone has commits: " + (status.getLong("UNDRAINED_BYTES") > 0));

    connection.setAutoCommit(false);
    statement.execute("UPDATE ORDERS SET AMOUNT = 1000");
    // Another's commit makes the unfinished change durable too, so that recovery has to undo it.
    DriverManager.getConnection(args[0].split(";", 2)[0])
        .createStatement()
        .execute("CREATE TABLE AFTER" + count + " (ID INT)");
    if (args[1].equals("closed")) {
      shutDown();
    }
    Runtime.getRuntime().halt(0);
  }

  private static ResultSet row(Statement statement, String query) throws SQLException {
    ResultSet rows = statement.executeQuery(query);
    if (!rows.next()) {
      throw new SQLException("no row from " + query);
    }
    return rows;
  }

  private static void shutDown() throws SQLException {
    try {
      DriverManager.getConnection("jdbc:derby:;shutdown=true");
    } catch (SQLException e) {
      if (!e.getSQLState().equals("XJ015")) { // which is how Derby reports success
        throw e;
      }
    }
  }
}
