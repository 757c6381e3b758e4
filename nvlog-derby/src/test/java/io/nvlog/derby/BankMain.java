package io.nvlog.derby;

import io.nvlog.derby.internal.database.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Runs the bank in a child JVM until it is killed, printing each commit once it has returned. */
final class BankMain {
  static final String COMMITTED = "committed ";
  static final String RECOVERING = "recovering";

  /** A system property: the boot goes no further than this step of nvlog's work on files. */
  static final String LAST_STEP = "nvlog.lastStep";

  private BankMain() {}

  static Child start(Database database, int round, List<String> options, String... attributes)
      throws IOException {
    Path folder = database.folder();
    return Child.start(
        folder.getParent(), options, BankMain.class, folder, round, String.join(";", attributes));
  }

  /** Fails on anything else that the child printed, such as a teller's failure. */
  static List<Long> commitsIn(List<String> lines) {
    return lines.stream().map(line -> Long.valueOf(line.replace(COMMITTED, ""))).toList();
  }

  static void main(String[] arguments) throws SQLException, InterruptedException {
    var database = new Database(Path.of(arguments[0]), null);
    Integer lastStep = Integer.getInteger(LAST_STEP);
    if (lastStep != null) {
      Storage.current = stoppingAt(lastStep);
    }
    database.onNvlog(arguments[2]);
    Bank.open(database.url(), Integer.parseInt(arguments[1]), BankMain::report)
        .awaitFailures()
        .forEach(Throwable::printStackTrace);
  }

  private static Storage stoppingAt(int lastStep) {
    return new WatchedStorage() {
      private int steps;

      @Override
      void before(Operation operation, Path file) throws IOException {
        if (++steps == 1) {
          System.out.println(RECOVERING);
        }
        if (steps == lastStep) {
          System.in.read(); // returns only if the test dies
          Runtime.getRuntime().halt(1);
        }
      }
    };
  }

  private static void report(long id) {
    System.out.println(COMMITTED + id);
    if (System.out.checkError()) {
      Runtime.getRuntime().halt(1); // the test has died, and will never kill this JVM
    }
  }
}
