package io.nvlog.bench.oltp.csvimport;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.Workload;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CsvImportTest {
  @Test
  void theAuditPassesOnlyTheWholeOfTheLastImport(@TempDir Path folder) throws SQLException {
    var workload = new CsvImport(10);
    Database database = Database.load(folder.resolve("db"), workload);
    try (Connection connection = database.connect()) {
      Workload.Client client = workload.client(connection);
      var acknowledged = new BitSet();
      acknowledged.set(0, client.execute(0));
      acknowledged.set(1, client.execute(1));
      connection.setAutoCommit(true);
      assertThat(workload.audit(connection, acknowledged)).isEmpty();

      acknowledged.set(2);
      assertThat(workload.audit(connection, acknowledged))
          .containsExactly("the last import left a count and sum of [11, 56], not [11, 57]");
      Sql.runScript(connection, "DELETE FROM imported WHERE id = 10");
      assertThat(workload.audit(connection, acknowledged.get(0, 2)))
          .containsExactly("the last import left a count and sum of [10, 46], not [11, 56]");
    } finally {
      database.shutDown();
    }
  }
}
