package io.nvlog.bench.oltp.singlerow;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.Specimen;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

final class SingleRowTest {
  @Test
  void theAuditPassesOnlyExactCounts() throws SQLException {
    var counters = new SingleRow(5);
    try (var database = new Specimen(counters)) {
      database.run(counters, 20);
      assertThat(database.auditAfter("")).isEmpty();
      assertThat(database.auditFlipping(20)).singleElement().asString().contains("have lost");
      assertThat(database.auditFlipping(19)).singleElement().asString().contains("never");
      assertThat(database.auditAfter("DELETE FROM counters WHERE id = 3"))
          .containsExactly("counters are missing: 1, from number 3");
    }
  }
}
