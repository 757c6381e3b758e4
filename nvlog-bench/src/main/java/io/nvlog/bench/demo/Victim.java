package io.nvlog.bench.demo;

import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.oltp.Driver;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** A child JVM that runs the bank, and prints each commit's number, until it is killed. */
final class Victim {
  /** Several, so that the kill finds transactions at every stage. */
  static final int CLIENTS = 4;

  private Victim() {}

  /**
   * Starts the child on a database that is shut down, and kills it in mid-flight.
   *
   * @return the transactions that it acknowledged: at least {@code commits} of them
   */
  static BitSet runAndKill(Database database, TpcB bank, int firstNumber, int commits)
      throws IOException {
    List<String> arguments =
        Stream.of(
                database.folder(),
                database.attributes(),
                bank.branches(),
                bank.accountsPerBranch(),
                firstNumber)
            .map(String::valueOf)
            .toList();
    var acknowledged = new BitSet();
    int count = 0;
    try (var child = ChildJvm.start(Victim.class, List.of(), arguments)) {
      // Reading goes on after the kill: what is still in the pipe was acknowledged too.
      for (String line; (line = child.output().readLine()) != null; ) {
        acknowledged.set(Integer.parseInt(line));
        if (++count == commits) {
          child.kill();
        }
      }
    }
    if (count < commits) {
      throw new BenchException("the JVM to be killed ended by itself, after " + count + " commits");
    }
    return acknowledged;
  }

  public static void main(String[] args) throws SQLException, InterruptedException {
    ChildJvm.haltWithParent();
    var database = new Database(Path.of(args[0]), args[1]);
    var bank = new TpcB(Integer.parseInt(args[2]), Integer.parseInt(args[3]));
    Database.configureEngine(Path.of(args[0] + "-victim.log"));
    // One short write to a pipe is atomic, so the kill cannot cut a line.
    new Driver(database, Integer.parseInt(args[4]))
        .run(bank, CLIENTS, () -> true, Thread::new, number -> System.out.print(number + "\n"));
  }
}
