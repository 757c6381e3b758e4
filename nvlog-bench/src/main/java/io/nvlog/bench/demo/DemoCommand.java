package io.nvlog.bench.demo;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.Durability;
import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The demo's script, from loading the bank to the closing table. */
@Command(
    name = "demo",
    description = {
      "A bank, derived from TPC-B, on stock Derby and on Derby with nvlog.",
      "Then it kills the nvlog runs, recovers them, and checks every commit and balance."
    })
public final class DemoCommand implements Callable<Integer> {
  private static final int WARM_UP_ROUNDS = 3;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--clients",
      paramLabel = "N",
      converter = Positive.class,
      description = "Clients, and branches of the bank. Default: ${DEFAULT-VALUE}.")
  int clients = 1;

  @Option(
      names = "--accounts",
      paramLabel = "N",
      converter = Positive.class,
      description = "Accounts in a branch. Default: ${DEFAULT-VALUE}.")
  int accounts = TpcB.STANDARD_ACCOUNTS_PER_BRANCH;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "Measured turns for each database. Default: ${DEFAULT-VALUE}.")
  int rounds = 5;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "The length of a turn. Default: ${DEFAULT-VALUE}.")
  int turnMillis = 1000;

  @Option(
      names = "--kill-after",
      paramLabel = "N",
      converter = Positive.class,
      description = "Commits before each kill. Default: ${DEFAULT-VALUE}.")
  int killAfter = 5000;

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    var bank = new TpcB(clients, accounts);
    try (Scratch onDisk = disk.scratch(512L << 20);
        Scratch inMemory = memory.scratch((3L * Lineup.RING_MIB) << 20)) {
      var lineup = new Lineup(onDisk, inMemory, memory.medium());
      Database.configureEngine(onDisk.path().resolve("derby.log"));
      say("Loading a bank of %s accounts".formatted(whole((double) clients * accounts)));
      List<Entrant> entrants =
          lineup.create(Database.load(onDisk.path().resolve("template"), bank)).stream()
              .map(setup -> new Entrant(setup, bank, clients))
              .toList();
      boolean passed;
      try {
        race(entrants);
        passed = crashAndAudit(entrants);
      } finally {
        for (Entrant entrant : entrants) {
          entrant.setup().database().shutDown();
        }
      }
      var notes = new ArrayList<>(lineup.notes());
      notes.add(
          "Derived from TPC-B; not a TPC result. Clients: %d. The tables are on %s in every row."
              .formatted(clients, onDisk.fileSystem()));
      table(entrants).print(notes.toArray(String[]::new));
      say(passed ? "All checks passed." : "A CHECK FAILED: see above.");
      return passed ? 0 : 1;
    }
  }

  /** The databases take short turns in one JVM, so that they share its warm-up and any drift. */
  private void race(List<Entrant> entrants) throws SQLException, InterruptedException {
    Duration turn = Duration.ofMillis(turnMillis);
    for (Entrant entrant : entrants) {
      entrant.boot();
    }
    for (int round = 1; round <= WARM_UP_ROUNDS; round++) {
      say("Warming up, round %d of %d".formatted(round, WARM_UP_ROUNDS));
      for (Entrant entrant : entrants) {
        entrant.warmUp(turn);
      }
    }
    for (int round = 1; round <= rounds; round++) {
      say("Measuring, round %d of %d".formatted(round, rounds));
      for (Entrant entrant : entrants) {
        entrant.measure(turn);
      }
    }
  }

  /** Returns whether every check passed. */
  boolean crashAndAudit(List<Entrant> entrants) throws IOException, SQLException {
    boolean passed = true;
    for (Entrant entrant : entrants) {
      say("Checking " + entrant.setup().name());
      if (entrant.setup() instanceof Setup.Nvlog) {
        int commits = entrant.crash(killAfter);
        say(
            "  killed its JVM with %d clients running, after %s more commits"
                .formatted(Victim.CLIENTS, whole(commits)));
        long start = System.nanoTime();
        entrant.boot();
        say(
            "  recovered in %d ms"
                .formatted(Duration.ofNanos(System.nanoTime() - start).toMillis()));
      }
      List<String> problems = entrant.audit();
      problems.forEach(problem -> say("  FAILED: " + problem));
      if (problems.isEmpty()) {
        say(
            "  all %s acknowledged commits are there, and every balance is right"
                .formatted(whole(entrant.acknowledged().cardinality())));
      }
      passed &= problems.isEmpty();
    }
    return passed;
  }

  private static Table table(List<Entrant> entrants) {
    var table =
        new Table(
            "log",
            "on",
            "libpmem",
            "commits/s",
            "ratio",
            "p50 us",
            "p99 us",
            "survives kill",
            "power loss");
    for (Entrant entrant : entrants) {
      Setup setup = entrant.setup();
      table.row(
          setup instanceof Setup.Nvlog nvlog ? "nvlog " + nvlog.facts().medium() : "stock",
          setup.place(),
          yesOrNo(setup instanceof Setup.Nvlog nvlog && nvlog.facts().usesLibpmem()),
          whole(entrant.commitsPerSecond()),
          ratio(entrant.commitsPerSecond(), entrants.getFirst().commitsPerSecond()),
          whole(entrant.latencyMicros(50)),
          whole(entrant.latencyMicros(99)),
          "yes",
          yesOrNo(setup.durability() == Durability.POWER_LOSS));
    }
    return table;
  }

  private static String yesOrNo(boolean answer) {
    return answer ? "yes" : "no";
  }

  private static void say(String line) {
    System.out.println(line);
  }
}
