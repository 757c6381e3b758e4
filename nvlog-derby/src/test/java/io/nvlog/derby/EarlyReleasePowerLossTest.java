package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.log.RingLog;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Step;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Cuts the power under a {@link HotRow} with early lock release, and checks that recovery takes
 * back nothing that a commit, a prepare or a query had returned. {@code -Dnvlog.powerCuts} sets the
 * cuts for each fault.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class EarlyReleasePowerLossTest extends DerbyTest {
  private static final int CUTS = Integer.getInteger("nvlog.powerCuts", 8);

  /** Long enough for a reader to see the commits that wait for it, if it were let. */
  private static final long SYNC_NANOS = 2_000_000;

  private final Random random = new Random(Long.getLong("nvlog.seed", 1));
  private final Set<String> waysTried = new HashSet<>();
  private Machine machine = Machine.create(Machine.Threads.REAL, random.nextLong());
  private PowerSupply power;
  private volatile HotRow load;
  private volatile Map<HotRow.Claim, Long> claimsAtCut;
  private volatile Collection<Exception> failuresBeforeFault;

  enum Fault {
    /** The power goes in the middle of a sync. */
    POWER_CUT,

    /** A sync fails, the clients go on as far as they can, and then the power goes. */
    FAILED_SYNC
  }

  @BeforeEach
  void createDatabase() throws Exception {
    plugIn();
    Sql sql = db.create("nvlogMedium=file", Database.SMALL_RING, EarlyLockReleaseTest.EARLY);
    HotRow.createTables(sql);
    sql.call("CHECKPOINT_DATABASE");
  }

  @ParameterizedTest
  @EnumSource
  void nothingThatAnyoneWasToldIsTakenBack(Fault fault) throws Exception {
    for (int cut = 0; cut < CUTS; cut++) {
      assertThat(claimsBrokenBy(fault)).as("cut %d", cut).isEmpty();
    }
    assertThat(waysTried).contains("committed", "prepared").hasSizeGreaterThan(6);
    System.out.printf("%s: %d times, with claims %s%n", fault, CUTS, waysTried);
  }

  /** Shows that the test above can fail. */
  @Test
  void withoutTheReadersWaitAQueryReturnsWhatACutTakesBack() throws Exception {
    List<String> broken = List.of();
    int cuts = 0;
    for (; cuts < 200 && broken.isEmpty(); cuts++) {
      RingLog log = db.attachment().onRing().log();
      ((NvLockFactory) db.lockFactory())
          .start(
              lsn -> {
                if (isEndingATransaction()) {
                  log.commit(lsn);
                }
              });
      broken = claimsBrokenBy(Fault.POWER_CUT);
    }
    assertThat(broken).isNotEmpty().allMatch(claim -> claim.contains(HotRow.SEEN));
    System.out.printf("Without the wait, cut %d broke %s%n", cuts, broken);
  }

  private List<String> claimsBrokenBy(Fault fault) throws Exception {
    var syncsLeft = new AtomicInteger(5 + random.nextInt(60));
    var struck = new CountDownLatch(1);
    load = HotRow.start(db, random);
    machine.hook(
        step -> {
          if (step.kind() != Step.Kind.SYNC) {
            return Hook.Outcome.PROCEED;
          }
          LockSupport.parkNanos(SYNC_NANOS);
          if (syncsLeft.decrementAndGet() != 0) {
            return Hook.Outcome.PROCEED;
          }
          failuresBeforeFault = load.failures();
          if (fault == Fault.POWER_CUT) {
            power.cut();
          }
          struck.countDown();
          return fault == Fault.FAILED_SYNC ? Hook.Outcome.FAIL : Hook.Outcome.PROCEED;
        });
    assertThat(struck.await(2, TimeUnit.MINUTES)).as("%s", load.failures()).isTrue();
    load.stop();
    power.cut();
    assertThat(failuresBeforeFault).isEmpty();
    db.stopIfBooted();
    machine = power.restore(random);
    plugIn();
    claimsAtCut.keySet().forEach(claim -> waysTried.add(claim.how()));
    return HotRow.audit(db, claimsAtCut);
  }

  private void plugIn() {
    power = new PowerSupply(machine, () -> claimsAtCut = load.claims());
    Storage.current = power;
  }

  private static boolean isEndingATransaction() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("unlockGroup")));
  }
}
