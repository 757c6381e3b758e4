package io.nvlog.readers;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archive;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Host;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterleavedReplayTest {
  private static final int TRANSACTIONS = 300;
  private static final int RECORDS = 30;

  @TempDir Path folder;

  @Test
  void recordsThatLieFarApartInTheArchiveAreReadWithoutOpeningSegmentsAgainAndAgain()
      throws Exception {
    var opens = new AtomicInteger();
    Host host =
        TappedHost.of(
            call -> {
              opens.addAndGet(call.method().getName().equals("open") ? 1 : 0);
              return !call.isSync();
            });
    List<Integer> expected = new ArrayList<>();
    try (NvLog log =
        new BuilderImpl(ring(folder), host).capacity(MIB).archiveTo(archive(folder)).open()) {
      List<Transaction> open = new ArrayList<>();
      for (int i = 0; i < TRANSACTIONS * RECORDS; i++) {
        if (i < TRANSACTIONS) {
          open.add(log.begin());
        }
        open.get(i % TRANSACTIONS)
            .append(numbered(i % TRANSACTIONS * RECORDS + i / TRANSACTIONS, 200));
      }
      List<Integer> order = new ArrayList<>(range(0, TRANSACTIONS));
      Collections.shuffle(order, new SplittableRandom(1));
      for (int index : order) {
        open.get(index).commit();
        expected.addAll(range(index * RECORDS, (index + 1) * RECORDS));
      }
      log.archiveNow();
      opens.set(0);
      assertThat(replayedNumbers(log)).isEqualTo(expected);
      assertThat(opens.get()).isLessThan(TRANSACTIONS / 2);
    }
    try (NvLog log = archiving(folder, Medium.FILE).open()) {
      Thread.currentThread().interrupt();
      assertThat(replayedNumbers(log)).isEqualTo(expected);
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
