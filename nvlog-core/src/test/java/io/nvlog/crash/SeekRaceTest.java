package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.nvlog.crash.Setup.Platform;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A reader that is looking for its first frame while a checkpoint frees the frames before it. */
class SeekRaceTest {

  @Test
  void checkpointAtTheReadersPositionDoesNotOvertakeIt() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      try (Run run = new Run(Setup.of(Platform.PMEM), Threads.SEEDED, seed)) {
        Client client = run.open();
        long position = client.append(100_000) + 90_000;
        long nextLsn = client.append(8);
        run.machine.runAll(
            () -> assertEquals(nextLsn, client.log.tail(position).position()),
            () -> client.checkpoint(position, 0));
      }
    }
  }
}
