package io.nvlog.crash;

import io.nvlog.Medium;
import io.nvlog.crash.Run.Crash;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;

/** Stages a loss of the page cache that chance alone rarely brings about. */
final class StaleClaims {
  private StaleClaims() {}

  /**
   * Returns a crash after three commits. The first is lost, and the claim page is from when it was
   * under way. The second ran beside it and may stay. The third began after it and has to go.
   *
   * @param remounted whether the next process can tell by the mount, so that only a prefix will do
   */
  static Crash crash(Setup setup, long seed, boolean remounted) throws IOException {
    try (Run run = new Run(setup, Threads.ON_DEMAND, seed)) {
      Client client = run.open();
      client.append(10);
      Runnable finish = run.stall(() -> client.append(600), step -> step.kind() == Kind.STORE);
      client.append(600);
      Image older = run.machine.processCrash();
      finish.run();
      long lsn = client.append(100);
      byte[] frame = new byte[Math.toIntExact(client.log.endLsn() - lsn)];
      long offset = SuperblockLayout.HEADER_LENGTH + lsn;
      try (Machine mixed = older.boot(Threads.ON_DEMAND, seed);
          Device source = map(run.machine, setup);
          Device target = map(mixed, setup)) {
        source.load(offset, frame, 0, frame.length);
        target.store(offset, frame, 0, frame.length);
        Landing all = Landing.EVERYTHING;
        Crash crash = run.crash(remounted ? mixed.remount(all) : mixed.cacheLoss(all), true);
        crash.ledger().lossUnannounced = !remounted;
        crash.ledger().claimsAreExact = true;
        return crash;
      }
    }
  }

  private static Device map(Machine machine, Setup setup) throws IOException {
    return machine.host().disk().map(setup.ring(), new Disk.Mapping(Medium.PAGE_CACHE, false, 0));
  }
}
