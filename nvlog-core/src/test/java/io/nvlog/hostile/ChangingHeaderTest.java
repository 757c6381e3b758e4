package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingHeaderTest {
  @TempDir Path folder;

  /** With no syncs between them, both copies can change during one read. */
  @Test
  void describeSeesAHealthyLogWhileItsWriterChangesBothCopies() throws IOException {
    byte[] state = new byte[NvLog.MAX_CHECKPOINT_STATE];
    try (NvLog log =
            new BuilderImpl(Logs.ring(folder), TappedHost.withoutSyncs())
                .capacity(Logs.MIB)
                .medium(Medium.PAGE_CACHE)
                .open();
        Crowd crowd = new Crowd()) {
      crowd.startPlatform(
          () -> {
            for (int round = 0; round < 20_000 * Crowd.FACTOR; round++) {
              Arrays.fill(state, (byte) round);
              log.checkpoint(log.endLsn(), state);
            }
          });
      do {
        assertThat(NvLog.describe(Logs.ring(folder)).id()).isEqualTo(log.id());
      } while (!crowd.isDone());
    }
  }
}
