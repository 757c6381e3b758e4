package io.nvlog.files;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.testing.Logs;
import io.nvlog.testing.LoopMount;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real library on real file systems that lose their power. {@code nvlog.cuts} sets the number
 * of cuts of each, and {@code nvlog.seed} the seed.
 */
class PowerCutTest {
  private static final int RECORDS = 4000;

  private final Logger logger = Logger.getLogger("io.nvlog");

  @TempDir Path folder;

  @BeforeEach
  void silenceTheWarningsOfEveryCut() {
    logger.setLevel(Level.OFF);
  }

  @AfterEach
  void restoreWarnings() {
    logger.setLevel(null);
  }

  @ParameterizedTest
  @EnumSource
  void whatWasPromisedSurvivesCutsAtRandomMoments(LoopMount.Type type) throws Exception {
    int cuts = Integer.getInteger("nvlog.cuts", 4);
    try (LoopMount disk = LoopMount.create(folder, type)) {
      Map<String, Long> counts = new PowerCuts(disk, Long.getLong("nvlog.seed", 1)).run(cuts);
      System.out.println("power cuts on " + type + ": " + counts);
      assertThat(counts.get("commits checked on FILE")).isPositive();
    }
  }

  @ParameterizedTest
  @EnumSource
  void lostPagesGiveAPrefixAndAReportOnTheSameBoot(LoopMount.Type type) throws IOException {
    try (LoopMount disk = LoopMount.create(folder, type)) {
      // From which eighth of the file on the kernel has written it back. The claim page is last.
      for (int eighth : List.of(3, 7, 8)) {
        NvLogBuilder builder =
            Logs.small(disk.root()).capacity(16 * Logs.MIB).flushInterval(Duration.ofHours(1));
        NvLog log = builder.open();
        for (int number = 0; number < RECORDS; number++) {
          log.append(Logs.numbered(number, 3000));
          if (number == 9) {
            log.flush();
          }
        }
        writeBack(Logs.ring(disk.root()), eighth);
        disk.cutPower();
        assertThatIOException().isThrownBy(log::close);
        disk.remount();

        try (NvLog recovered = builder.open()) {
          List<Integer> numbers = Logs.replayedNumbers(recovered);
          assertThat(numbers)
              .hasSizeBetween(10, RECORDS - 1)
              .isEqualTo(Logs.range(0, numbers.size()));
          assertThat(recovered.recoveryReport().machineCrashAssumed())
              .as("from eighth %d", eighth)
              .isTrue();
          assertThat(recovered.recoveryReport().orphanedRecords() > 0).isEqualTo(eighth == 3);
        }
        Files.delete(Logs.ring(disk.root()));
      }
    }
  }

  /** The file is then just as a kill would have left it. */
  @ParameterizedTest
  @EnumSource
  void aLossAfterTheWholeFileWasWrittenBackIsReported(LoopMount.Type type) throws IOException {
    try (LoopMount disk = LoopMount.create(folder, type)) {
      NvLogBuilder builder = Logs.small(disk.root()).flushInterval(Duration.ofHours(1));
      NvLog log = builder.open();
      log.append(Logs.numbered(0, 100));
      writeBack(Logs.ring(disk.root()), 0);
      log.append(Logs.numbered(1, 100));
      Path copy = Files.copy(Logs.ring(disk.root()), folder.resolve("copy"));
      try (NvLog killed = NvLog.builder(copy).open()) {
        assertThat(killed.recoveryReport().machineCrashAssumed()).as("a copy").isFalse();
      }
      disk.cutPower();
      assertThatIOException().isThrownBy(log::close);
      disk.remount();

      try (NvLog recovered = builder.open()) {
        assertThat(Logs.replayedNumbers(recovered)).containsExactly(0);
        assertThat(recovered.recoveryReport().machineCrashAssumed()).isTrue();
      }
      disk.remount();
      try (NvLog closed = builder.open()) {
        assertThat(closed.recoveryReport().machineCrashAssumed()).as("after a close").isFalse();
      }
    }
  }

  private static void writeBack(Path ring, int eighth) throws IOException {
    try (Arena arena = Arena.ofConfined();
        FileChannel channel = FileChannel.open(ring, READ, WRITE)) {
      var file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
      file.asSlice(channel.size() * eighth / 8).force();
    }
  }
}
