package io.nvlog.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Engines;
import io.nvlog.bench.oltp.Race;
import io.nvlog.bench.oltp.Setup;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.MediumFacts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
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
      connection.setAutoCommit(true);
      assertThat(bank.audit(connection, acknowledged, Victim.CLIENTS))
          .anyMatch(problem -> problem.startsWith("acknowledged commits are lost"));
    }
  }

  @Test
  void oneWrongBalanceFailsTheDemo() throws Exception {
    try (var engines = new Engines(folder, Duration.ZERO);
        var race = new Race(List.of(setup(Optional.empty())), engines, _ -> {})) {
      assertThat(new DemoCommand().crashAndAudit(race.entrants(), bank)).isTrue();

      race.entrants().getFirst().shutDown();
      try (Connection connection = database.connect();
          Statement statement = connection.createStatement()) {
        statement.execute("UPDATE accounts SET balance = 1 WHERE id = 0");
        connection.commit();
      }
      database.shutDown();
      assertThat(new DemoCommand().crashAndAudit(race.entrants(), bank)).isFalse();
    }
  }

  @Test
  void stockDerbyCannotPassForNvlog() throws Exception {
    var facts = new MediumFacts(Medium.FILE, Durability.POWER_LOSS, false);
    Setup mislabelled = setup(Optional.of(new Setup.Ring(folder.resolve("ring"), 0, facts)));
    try (var engines = new Engines(folder, Duration.ZERO)) {
      assertThatThrownBy(() -> new Race(List.of(mislabelled), engines, _ -> {}))
          .hasMessageContaining("booted with Derby's own log");
    }
  }

  private Setup setup(Optional<Setup.Ring> ring) {
    return new Setup(
        Configuration.STOCK_DISK, database, "disk", Durability.POWER_LOSS, folder, 0, ring);
  }
}
