package io.nvlog.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.MediumFacts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DemoChecksTest {
  private final TpcB bank = new TpcB(2, 20);

  @TempDir Path folder;
  private Database database;

  @BeforeEach
  void load() throws SQLException {
    database = Database.load(folder.resolve("bank"), bank);
  }

  @AfterEach
  void shutDown() throws SQLException {
    database.shutDown();
  }

  @Test
  void aKilledDatabaseThatLosesItsLogFailsTheAudit() throws Exception {
    Path log = folder.resolve("log");
    database = database.copyTo(folder.resolve("copy"), log);
    Path oldLog = Files.createDirectories(folder.resolve("old-log").resolve("log"));
    try (var files = Files.newDirectoryStream(log.resolve("log"))) {
      for (Path file : files) {
        Files.copy(file, oldLog.resolve(file.getFileName()));
      }
    }
    BitSet acknowledged = Victim.runAndKill(database, bank, 0, 30);
    Files.move(log, folder.resolve("lost-log"));
    Files.move(oldLog.getParent(), log);

    try (Connection connection = database.connect()) {
      assertThat(bank.audit(connection, acknowledged, Victim.CLIENTS))
          .anyMatch(problem -> problem.startsWith("acknowledged commits are lost"));
    }
  }

  @Test
  void oneWrongBalanceFailsTheDemo() throws Exception {
    var stock = new Setup.Stock(database, "disk", Durability.POWER_LOSS);
    List<Entrant> entrants = List.of(new Entrant(stock, bank, 1));
    assertThat(new DemoCommand().crashAndAudit(entrants)).isTrue();

    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("UPDATE accounts SET balance = 1 WHERE id = 0");
      connection.commit();
    }
    assertThat(new DemoCommand().crashAndAudit(entrants)).isFalse();
  }

  @Test
  void stockDerbyCannotPassForNvlog() {
    var facts = new MediumFacts(Medium.FILE, Durability.POWER_LOSS, false);
    var mislabelled = new Setup.Nvlog(database, "disk", folder.resolve("ring"), facts);
    assertThatThrownBy(new Entrant(mislabelled, bank, 1)::boot)
        .hasMessageContaining("booted with Derby's own log");
  }
}
