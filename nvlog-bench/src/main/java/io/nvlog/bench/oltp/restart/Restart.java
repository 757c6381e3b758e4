package io.nvlog.bench.oltp.restart;

import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.Workload;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * A "transaction" shuts the database down, and connects again. A row is committed before each, so
 * that there is a page to write. That is not timed.
 */
public record Restart() implements Workload {
  @Override
  public long estimatedBytes() {
    return 4L << 20;
  }

  @Override
  public void load(Connection connection) throws SQLException {
    Sql.runScript(connection, "CREATE TABLE boots (number INT);");
    connection.commit();
  }

  @Override
  public Client client(Connection first) throws SQLException {
    var database = new Database(Path.of(Database.folderOf(first)), ""); // the settings are stored
    return new Client() {
      private Connection connection = first;

      @Override
      public void prepare(int number) throws SQLException {
        Sql.insert(connection, "boots", 1).changeOne(number);
        connection.commit();
      }

      @Override
      public boolean execute(int number) throws SQLException {
        database.shutDown();
        connection = database.connect();
        return true;
      }
    };
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    var differing = (BitSet) acknowledged.clone();
    Sql.scan(connection, "SELECT number FROM boots", row -> differing.flip(row.getInt(1)));
    return differing.isEmpty()
        ? List.of()
        : List.of("the rows of these restarts are missing, or should be: " + differing);
  }
}
