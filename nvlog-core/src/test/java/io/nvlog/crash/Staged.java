package io.nvlog.crash;

import io.nvlog.RecoveryReport;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;

/** For tests that stage one schedule. No other thread runs until the test's own waits. */
abstract class Staged {
  Run run;
  Client client;

  void start(Setup setup) throws IOException {
    start(setup, 1);
  }

  void start(Setup setup, long seed) throws IOException {
    stop();
    run = new Run(setup, Threads.ON_DEMAND, seed);
    client = run.open();
  }

  @AfterEach
  void stop() {
    if (run != null) {
      run.close();
    }
  }

  /** Lets a crash happen, and opens the log under the eyes of the oracle. */
  RecoveryReport recoverFrom(Run.Crash crash) throws IOException {
    run.restart(crash);
    client = run.open();
    return client.log.recoveryReport();
  }

  List<Long> commitLsns() throws IOException {
    List<Long> lsns = new ArrayList<>();
    client.log.replay(
        Oracle.byTransaction(
            new ArrayList<>(), records -> lsns.add(records.getFirst().commitLsn())));
    return lsns;
  }

  static Predicate<Step> in(String method, Kind kind) {
    return step -> step.kind() == kind && step.isInside(method);
  }

  /** Starts a writer, and stops it for good when it has reserved and stored nothing. */
  long leaveHole() throws IOException {
    long lsn = client.log.endLsn();
    run.stall(() -> client.append(300), in("Appender.appendAlone", Kind.STORE));
    return lsn;
  }
}
