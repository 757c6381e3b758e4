package io.nvlog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFailedException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.LoopMount;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a log says of the storage under it is true, and shared blocks do not break its promises. */
class StorageTest {
  private static final String NO_SPACE = "No space left on device";

  @TempDir Path folder;

  @Test
  void onlyADiskThatTakesSyncsIsSaidToSurviveAPowerLoss() throws IOException {
    try (LoopMount disk = LoopMount.create(folder, LoopMount.Type.EXT4)) {
      Path root = disk.root();
      try (NvLog log = Logs.small(root, Medium.FILE).open()) {
        assumeTrue(log.durability() == Durability.POWER_LOSS, "needs a temporary folder on a disk");
      }
      String script =
          """
          overlay() { rm -rf $2/w; mkdir -p $1 $2/u $2/w &&
            mount -t overlay -o lowerdir=low,upperdir=$2/u,workdir=$2/w$3 none $1; } &&
          mkdir -p low memory covered uncovered &&
          mount --bind low covered && mount -t tmpfs none covered &&
          mount -t tmpfs none uncovered && mount --bind low uncovered &&
          mount -t tmpfs none memory && overlay on-memory memory && umount -l memory &&
          overlay on-disk a && overlay unsynced b ,volatile\
          """;
      Object[] steps =
          List.of("covered", "on-memory", "unsynced", "uncovered", "on-disk").stream()
              .flatMap(name -> List.of("durability", root + "/" + name + "/ring").stream())
              .toArray();

      assertThat(Elsewhere.withMounts(root, script).run(steps))
          .containsExactly(
              "PROCESS_CRASH", "PROCESS_CRASH", "PROCESS_CRASH", "POWER_LOSS", "POWER_LOSS");
    }
  }

  @Test
  void norIsADiskWhoseImageIsInMemory() throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/shm")), "needs /dev/shm");
    Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "nvlog");
    try (LoopMount disk = LoopMount.create(memory, LoopMount.Type.EXT4);
        NvLog log = Logs.small(disk.root(), Medium.FILE).open()) {
      assertThat(log.durability()).isEqualTo(Durability.PROCESS_CRASH);
    } finally {
      Trees.delete(memory);
    }
  }

  @Test
  void aDiskThatIsMountedOverItsOwnImageCountsAsADisk() throws IOException {
    try (LoopMount disk = LoopMount.create(folder, LoopMount.Type.EXT4)) {
      Path besideImage = disk.root().resolveSibling("ring");

      assertThat(
              Elsewhere.withMounts(disk.root(), "mount --bind . ..").run("durability", besideImage))
          .containsExactly("POWER_LOSS");
    }
  }

  @Test
  void aReflinkCopyOnAFullDiskIsAnErrorAndNoSignal() throws IOException {
    try (LoopMount disk = LoopMount.create(folder, LoopMount.Type.XFS)) {
      Path root = disk.root();
      NvLogBuilder builder = Logs.small(root, Medium.PAGE_CACHE);
      builder.open().close();
      reflink(Logs.ring(root));
      Path ballast = fill(root);
      assertThatThrownBy(builder::open).hasMessageContaining(NO_SPACE);

      Files.delete(ballast);
      try (NvLog log = builder.open()) {
        fill(root);
        for (int lap = 0; lap < 3; lap++) {
          append(log, 3000, new int[1]);
          log.checkpoint(log.endLsn());
        }
      }
      Files.delete(ballast);

      for (Medium medium : List.of(Medium.FILE, Medium.PAGE_CACHE)) {
        copyWhileOpenAndFill(root, medium);
      }
    }
  }

  private static void copyWhileOpenAndFill(Path root, Medium medium) throws IOException {
    NvLogBuilder builder =
        NvLog.builder(root.resolve(medium.name())).capacity(32 * Logs.MIB).medium(medium);
    NvLog log = builder.open();
    int[] count = {0};
    // Compiled code reports a fault later than the interpreter does.
    for (int round = 0; medium == Medium.PAGE_CACHE && round < 12; round++) {
      append(log, 50_000, count);
      log.checkpoint(log.endLsn());
    }
    reflink(log.file());
    count[0] = 0;
    append(log, 100, count); // the header gets blocks of its own, so that a record meets the fault
    log.flush();
    Path ballast = fill(root);

    assertThatThrownBy(() -> append(log, 100_000, count))
        .isInstanceOf(LogFailedException.class)
        .hasMessageContaining(medium == Medium.FILE ? NO_SPACE : "full or failing");
    Files.delete(ballast);
    assertThatThrownBy(log::close).isInstanceOf(LogFailedException.class);
    try (NvLog again = builder.open()) {
      assertThat(again.recoveryReport().committedTransactions())
          .isBetween((long) count[0], count[0] + 1L);
    }
  }

  private static void append(NvLog log, int records, int[] count) throws IOException {
    byte[] payload = new byte[200];
    for (int i = 0; i < records; i++, count[0]++) {
      log.append(payload);
    }
  }

  private static void reflink(Path ring) throws IOException {
    LoopMount.run("cp", "--reflink=always", ring.toString(), ring + ".copy");
  }

  private static Path fill(Path root) throws IOException {
    Path ballast = root.resolve("ballast");
    long most = root.toFile().getUsableSpace() - Logs.MIB;
    LoopMount.run("fallocate", "--length", Long.toString(most), ballast.toString());
    try (var output = new FileOutputStream(ballast.toFile(), true)) {
      assertThatThrownBy(
              () -> {
                for (long left = LoopMount.SIZE; left > 0; left -= 4096) {
                  output.write(new byte[4096]);
                }
              })
          .isInstanceOf(IOException.class);
    }
    return ballast;
  }
}
