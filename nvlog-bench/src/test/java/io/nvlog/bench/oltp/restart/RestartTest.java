package io.nvlog.bench.oltp.restart;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Workload;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RestartTest {
  @Test
  void eachTransactionEndsTheConnectionsAndTheAuditWantsItsRow(@TempDir Path folder)
      throws SQLException {
    var workload = new Restart();
    Database database = Database.load(folder.resolve("db"), workload);
    try {
      Connection first = database.connect();
      Workload.Client client = workload.client(first);
      var acknowledged = new BitSet();
      client.prepare(0);
      acknowledged.set(0, client.execute(0));
      assertThat(first.isClosed()).isTrue();

      Connection next = database.connect();
      assertThat(workload.audit(next, acknowledged)).isEmpty();
      acknowledged.set(1);
      assertThat(workload.audit(next, acknowledged)).singleElement().asString().endsWith("{1}");
    } finally {
      database.shutDown();
    }
  }
}
