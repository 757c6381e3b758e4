package io.nvlog.bench.demo;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.Durability;
import io.nvlog.NvLog;
import io.nvlog.bench.oltp.Auditor;
import io.nvlog.bench.oltp.Benchmark;
import io.nvlog.bench.oltp.Case;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Engines;
import io.nvlog.bench.oltp.Entrant;
import io.nvlog.bench.oltp.Lineup;
import io.nvlog.bench.oltp.Pace;
import io.nvlog.bench.oltp.Race;
import io.nvlog.bench.oltp.Setup;
import io.nvlog.bench.oltp.Turn;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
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
  private static final int RING_MIB = 16;

  /** The like-for-like race first. The last two have their logs in memory. */
  private static final List<Configuration> CONFIGURATIONS =
      List.of(
          Configuration.STOCK_DISK,
          Configuration.NVLOG_DISK,
          Configuration.NVLOG_DISK_EARLY,
          Configuration.STOCK_LOG_NVRAM,
          Configuration.NVLOG);

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--clients",
      paramLabel = "N",
      converter = Positive.class,
      description = "Clients of the bank. Default: ${DEFAULT-VALUE}.")
  int clients = 8;

  @Option(
      names = "--branches",
      paramLabel = "N",
      converter = Positive.class,
      description = "Each transaction updates the row of one branch. Default: ${DEFAULT-VALUE}.")
  int branches = 1;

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
  int rounds = 12;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "The length of a turn. Default: ${DEFAULT-VALUE}.")
  int turnMillis = 250;

  @Option(
      names = "--kill-after",
      paramLabel = "N",
      converter = Positive.class,
      description = "Commits before each kill. Default: ${DEFAULT-VALUE}.")
  int killAfter = 5000;

  @Override
  public Integer call() throws IOException, SQLException {
    var bank = new TpcB(branches, accounts);
    var load = new Case(Benchmark.TPC_B, clients);
    Duration turn = Duration.ofMillis(turnMillis);
    try (Scratch onDisk = disk.scratch(640L << 20);
        Scratch inMemory = memory.scratch((3L * RING_MIB) << 20);
        var engines = new Engines(onDisk.path(), Duration.ZERO)) {
      var lineup = new Lineup(onDisk, inMemory, memory.medium(), RING_MIB);
      say("Loading a bank of %s accounts".formatted(whole((double) branches * accounts)));
      try (var race =
          new Race(lineup.create(bank, CONFIGURATIONS), engines, step -> say("  " + step))) {
        say("Racing five copies of it");
        race.run(Map.of(load, bank), new Pace(turn.multipliedBy(2L * rounds), rounds, turn));
        boolean passed = crashAndAudit(race.entrants(), bank);
        printTables(race.entrants(), load, lineup.notes(CONFIGURATIONS));
        say(passed ? "All checks passed." : "A CHECK FAILED: see above.");
        return passed ? 0 : 1;
      }
    }
  }

  private void printTables(List<Entrant> entrants, Case load, List<String> notesOnMedia) {
    int onDisk = Configuration.SAME_DISK.size();
    say("");
    say("Same disk, same durability (clients: %d, branches: %d)".formatted(clients, branches));
    say("");
    say(table(entrants.subList(0, onDisk), load).toString());
    say("The same load with the log in memory, and the tables still on the disk");
    var notes = new ArrayList<>(notesOnMedia);
    notes.add("Derived from TPC-B; not a TPC result. A ratio is to the first row of its table.");
    table(entrants.subList(onDisk, entrants.size()), load).print(notes.toArray(String[]::new));
  }

  /** Returns whether every check passed. */
  boolean crashAndAudit(List<Entrant> entrants, TpcB bank) throws IOException {
    boolean passed = true;
    for (Entrant entrant : entrants) {
      say("Checking " + entrant.setup().name());
      List<String> problems =
          entrant.audit(
              entrant.setup().ring().isPresent()
                  ? afterCrash(bank, crashAndRecover(entrant, bank))
                  : bank);
      problems.forEach(problem -> say("  FAILED: " + problem));
      if (problems.isEmpty()) {
        say("  every acknowledged commit is there, and every balance is right");
      }
      passed &= problems.isEmpty();
    }
    return passed;
  }

  /** Hands the database to another JVM and kills that; returns what it had acknowledged. */
  private BitSet crashAndRecover(Entrant entrant, TpcB bank) throws IOException {
    Setup setup = entrant.setup();
    BitSet acknowledged = Victim.runAndKill(setup.database(), bank, entrant.shutDown(), killAfter);
    Setup.Ring ring = setup.ring().orElseThrow();
    if (NvLog.describe(ring.file()).closedCleanly()) {
      throw new BenchException("the killed JVM did not have " + ring.file() + " open");
    }
    say(
        "  killed its JVM with %d clients running, after %s more commits"
            .formatted(Victim.CLIENTS, whole(acknowledged.cardinality())));
    long start = System.nanoTime();
    entrant.boot();
    say("  recovered in %d ms".formatted(Duration.ofNanos(System.nanoTime() - start).toMillis()));
    return acknowledged;
  }

  private static Auditor afterCrash(TpcB bank, BitSet acknowledgedByVictim) {
    return (connection, acknowledged) -> {
      acknowledged.or(acknowledgedByVictim);
      return bank.audit(connection, acknowledged, Victim.CLIENTS);
    };
  }

  private static Table table(List<Entrant> entrants, Case load) {
    var table =
        new Table(
            "log",
            "on",
            "libpmem",
            "commits/s",
            "ratio",
            "p50 us",
            "p99 us",
            "survives a kill",
            "a power loss");
    for (Entrant entrant : entrants) {
      Setup setup = entrant.setup();
      Turn total = entrant.total(load);
      String locks = setup.configuration().releasesEarly() ? ", early lock release" : "";
      table.row(
          setup.ring().map(ring -> "nvlog " + ring.facts().medium() + locks).orElse("stock"),
          setup.place(),
          yesOrNo(setup.ring().filter(ring -> ring.facts().usesLibpmem()).isPresent()),
          whole(total.perSecond()),
          ratio(total.perSecond(), entrants.getFirst().total(load).perSecond()),
          whole(total.micros(50)),
          whole(total.micros(99)),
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
