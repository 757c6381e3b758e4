package io.nvlog.bench.demo;

import io.nvlog.NvLog;
import io.nvlog.bench.oltp.Driver;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.MediumFacts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** One setup on its way through the demo: timed runs, perhaps a crash, and an audit. */
final class Entrant {
  private final Setup setup;
  private final TpcB bank;
  private final Driver driver;
  private final Histogram latencyNanos = Driver.newHistogram();
  private long measuredNanos;
  private BitSet acknowledgedByVictim = new BitSet();

  Entrant(Setup setup, TpcB bank, int clients) {
    this.setup = setup;
    this.bank = bank;
    this.driver = new Driver(setup.database(), bank, clients, 0);
  }

  Setup setup() {
    return setup;
  }

  /** Boots the database, and makes sure that it runs on the log that its row will name. */
  void boot() throws SQLException {
    Optional<MediumFacts> expected =
        setup instanceof Setup.Nvlog nvlog ? Optional.of(nvlog.facts()) : Optional.empty();
    Optional<MediumFacts> found = setup.database().nvlogInUse();
    if (!found.equals(expected)) {
      throw new BenchException(
          "'%s' booted with %s"
              .formatted(setup.name(), found.map(String::valueOf).orElse("Derby's own log")));
    }
  }

  void warmUp(Duration length) throws SQLException, InterruptedException {
    runFor(length);
  }

  void measure(Duration length) throws SQLException, InterruptedException {
    long start = System.nanoTime();
    latencyNanos.add(runFor(length));
    measuredNanos += System.nanoTime() - start;
  }

  double commitsPerSecond() {
    return (double) latencyNanos.getTotalCount() * 1e9 / (double) measuredNanos;
  }

  double latencyMicros(double percentile) {
    return (double) latencyNanos.getValueAtPercentile(percentile) / 1e3;
  }

  /** Hands the database to another JVM and kills that; returns how many commits it acknowledged. */
  int crash(int commits) throws IOException, SQLException {
    setup.database().shutDown();
    acknowledgedByVictim = Victim.runAndKill(setup.database(), bank, driver.nextNumber(), commits);
    if (setup instanceof Setup.Nvlog nvlog && NvLog.describe(nvlog.ring()).closedCleanly()) {
      throw new BenchException("the killed JVM did not have " + nvlog.ring() + " open");
    }
    return acknowledgedByVictim.cardinality();
  }

  /** Returns every transaction whose commit returned, in this JVM or in the killed one. */
  BitSet acknowledged() {
    var all = (BitSet) acknowledgedByVictim.clone();
    all.set(0, driver.nextNumber());
    return all;
  }

  /** Returns what is wrong with the database. */
  List<String> audit() throws SQLException {
    try (Connection connection = setup.database().connect()) {
      int mostInDoubt = acknowledgedByVictim.isEmpty() ? 0 : Victim.CLIENTS;
      return bank.audit(connection, acknowledged(), mostInDoubt);
    }
  }

  private Histogram runFor(Duration length) throws SQLException, InterruptedException {
    long end = System.nanoTime() + length.toNanos();
    return driver.run(() -> System.nanoTime() - end < 0, _ -> {});
  }
}
