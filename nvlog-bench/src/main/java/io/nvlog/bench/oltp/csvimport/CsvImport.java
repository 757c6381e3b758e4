package io.nvlog.bench.oltp.csvimport;

import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Dice;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * A transaction empties a table with a primary key, and fills it with {@code SYSCS_IMPORT_TABLE}.
 *
 * <p>Derby does not log an import into an empty table. So the table first gets one row, with the
 * key 0 and the transaction's number.
 */
public record CsvImport(int rows) implements Workload {
  /** How many rows the file has at scale 1. */
  public static final int STANDARD_ROWS = 1_000_000;

  private static final int NAME_LENGTH = 40;

  @Override
  public long estimatedBytes() {
    return 400L * rows; // with the file, and the log of a whole import
  }

  /** Writes the file beside the database, and keeps its path in a table for the copies. */
  @Override
  public void load(Connection connection) throws SQLException {
    Path file = Path.of(Database.folderOf(connection) + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      var dice = new Dice(0);
      for (int id = 1; id <= rows; id++) {
        out.write(id + "," + id + "," + dice.letters(NAME_LENGTH, NAME_LENGTH) + "\n");
      }
    } catch (IOException e) {
      throw new SQLException("cannot write " + file, e);
    }
    Sql.runScript(
        connection,
        """
        CREATE TABLE csv (name VARCHAR(4096));
        CREATE TABLE imported (id INT PRIMARY KEY, amount BIGINT, name VARCHAR(%d));
        """
            .formatted(NAME_LENGTH));
    Sql.insert(connection, "csv", 1).changeOne(file.toString());
    connection.commit();
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    String file = new Sql(connection, "SELECT name FROM csv").one(row -> row.getString(1));
    Sql first = Sql.insert(connection, "imported", 3);
    var rest =
        new Sql(
            connection,
            "CALL SYSCS_UTIL.SYSCS_IMPORT_TABLE(NULL, 'IMPORTED', ?, NULL, NULL, 'UTF-8', 0)");
    return number -> {
      Sql.runScript(connection, "TRUNCATE TABLE imported;");
      first.changeOne(0, number, "");
      connection.commit();
      rest.change(file);
      connection.commit();
      return true;
    };
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    long last = acknowledged.length() - 1L;
    List<Long> expected = List.of(rows + 1L, last + rows * (rows + 1L) / 2);
    List<Long> found =
        new Sql(connection, "SELECT COUNT(*), SUM(amount) FROM imported")
            .one(row -> List.of(row.getLong(1), row.getLong(2)));
    return found.equals(expected)
        ? List.of()
        : List.of("the last import left a count and sum of %s, not %s".formatted(found, expected));
  }
}
