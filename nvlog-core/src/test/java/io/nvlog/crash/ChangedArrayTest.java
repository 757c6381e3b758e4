package io.nvlog.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The caller's array changes between its checksum and its copy, so the frame is stored twice. */
class ChangedArrayTest {
  private static final Path RING = Path.of("/changed.nvlog");
  private static final String REST = "x".repeat(300);

  private boolean changesCopy;

  @Test
  void theCopyIsDurableOnReturnAndNoCrashBeforeThatReadsAsDamage() throws IOException {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1).withDax()) {
      NvLog log =
          new BuilderImpl(RING, TappedHost.of(machine.host(), this::changeCopy))
              .capacity(Setup.CAPACITY)
              .open();
      log.append("before".getBytes());

      Set<List<String>> outcomes = new HashSet<>();
      machine.hook(
          _ -> {
            for (Landing landing : Landing.values()) {
              outcomes.add(recover(machine.powerLoss(landing)));
            }
            return Outcome.PROCEED;
          });
      changesCopy = true;
      log.append(("a" + REST).getBytes());
      machine.hook(null);

      List<String> both = List.of("before", "b" + REST);
      assertThat(outcomes).containsExactlyInAnyOrder(List.of("before"), both);
      assertThat(recover(machine.powerLoss(Landing.NOTHING))).isEqualTo(both);
    }
  }

  /** No step lies between the checksum and the copy, so this leaves what a race there would. */
  private boolean changeCopy(TappedHost.Call call) {
    if (changesCopy && call.isRingStore()) {
      ((byte[]) call.arguments()[1])[Frame.HEADER_LENGTH] = 'b';
    }
    return true;
  }

  private static List<String> recover(Image image) throws IOException {
    try (Machine next = image.boot(Threads.ON_DEMAND, 1)) {
      List<String> records = new ArrayList<>();
      next.builder(RING).open().replay(record -> records.add(new String(record.toByteArray())));
      return records;
    }
  }
}
