package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.nvlog.Batch;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/**
 * Commits make no garbage once they are compiled. Each medium gets a JVM of its own, as in an
 * application, so that what other tests made the compiler believe does not count.
 */
class AllocationTest {
  private static final int COMMITS_PER_ROUND = 500;
  private static final int MAX_ROUNDS = 2000;

  @OnEachMedium
  void anAppendAndABatchAllocateNothing(Medium medium, @TempDir Path folder) throws Exception {
    Libpmem.assumeFor(medium);
    new OtherJvm()
        .withOptions("-XX:TieredStopAtLevel=4", "-Xbatch", "-Dmedium=" + medium)
        .run(AllocationTest.class, "commitUntilARoundAllocatesNothing", folder);
  }

  static void commitUntilARoundAllocatesNothing(Path folder) throws Exception {
    Medium medium = Medium.valueOf(System.getProperty("medium"));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    byte[] payload = new byte[32];
    try (NvLog log = Logs.small(folder, medium).capacity(16 * Logs.MIB).open()) {
      Batch batch = log.batch();
      long allocated = -1;
      for (int round = 0; round < MAX_ROUNDS && allocated != 0; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < COMMITS_PER_ROUND; i++) {
          log.append(payload);
          batch.add(payload);
          batch.add(payload);
          batch.commit();
        }
        allocated = threads.getCurrentThreadAllocatedBytes() - before;
        log.checkpoint(log.endLsn());
      }
      assertThat(allocated).isZero();
    }
  }
}
