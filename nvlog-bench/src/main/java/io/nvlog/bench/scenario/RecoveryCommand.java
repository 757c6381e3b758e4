package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures recovery after a crash, at two sizes of log. */
@Command(
    name = "recovery",
    description =
        "Time and heap to recover a crashed log and one ten times its size, beside a plain read.")
public final class RecoveryCommand extends Study {
  private static final double MIB = 1 << 20;

  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--mib",
      paramLabel = "N",
      converter = Positive.class,
      description = "The size of the smaller log. Default: ${DEFAULT-VALUE}.")
  int smallMib = 200;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "The payload size. Default: ${DEFAULT-VALUE}.")
  int size = 256;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "Crashes at each size. Default: ${DEFAULT-VALUE}.")
  int rounds = 3;

  @Option(
      names = "--cold",
      description = "Drops the log from the page cache first, as a reboot would. Needs GNU dd.")
  boolean cold;

  @Override
  protected void measure(Figures figures) throws IOException, InterruptedException {
    var table =
        new Table(
            "log",
            "time to open",
            "time to replay",
            "a plain read of the file",
            "MiB allocated by the open",
            "MiB of heap in use after it");
    long small = (long) smallMib << 20;
    try (Scratch scratch = disk.scratch(CrashingWriter.capacityFor(10 * small))) {
      addRow(table, small, scratch);
      addRow(table, 10 * small, scratch);
      figures.add(
          table,
          "Medians of %d crashes, with commits of %d B, on %s, and with the page cache %s."
              .formatted(rounds, size, scratch.fileSystem(), cold ? "cold" : "warm"),
          "Each recovery is in a new JVM with -Xmx%dm.".formatted(Restart.HEAP_MIB));
    }
  }

  private void addRow(Table table, long logBytes, Scratch parent)
      throws IOException, InterruptedException {
    var reads = new Samples();
    var restarts = new ArrayList<Restart>();
    for (int round = 0; round < rounds; round++) {
      System.err.printf("Crashing and recovering %d MiB%n", logBytes >> 20);
      try (Scratch scratch = Scratch.in(parent.path(), 0)) {
        Path file = scratch.path().resolve("crashed.nvlog");
        long commits = CrashingWriter.run(file, logBytes, size);
        dropCacheIfCold(file);
        reads.add(nanosToRead(file, logBytes));
        dropCacheIfCold(file);
        Restart restart = Restart.measure(file);
        if (restart.replayed() != commits) {
          throw new BenchException(
              "%d commits were acknowledged, and %d replayed"
                  .formatted(commits, restart.replayed()));
        }
        restarts.add(restart);
      }
    }
    table.row(
        whole((double) logBytes / MIB) + " MiB",
        duration(Samples.median(restarts, Restart::openNanos)),
        duration(Samples.median(restarts, Restart::replayNanos)),
        duration(reads.median()),
        decimal(Samples.median(restarts, Restart::allocatedBytes) / MIB),
        decimal(Samples.median(restarts, Restart::retainedBytes) / MIB));
  }

  private void dropCacheIfCold(Path file) throws IOException, InterruptedException {
    if (!cold) {
      return;
    }
    var dd = new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0", "status=none");
    if (dd.redirectError(Redirect.INHERIT).start().waitFor() != 0) {
      throw new BenchException("dd could not drop " + file + " from the page cache");
    }
  }

  private static long nanosToRead(Path file, long bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(256 << 10);
    long start = System.nanoTime();
    try (FileChannel channel = FileChannel.open(file)) {
      for (long done = 0; done < bytes; done += buffer.position()) {
        if (channel.read(buffer.clear()) < 0) {
          throw new EOFException(file + " is shorter than the " + bytes + " bytes written to it");
        }
      }
    }
    return System.nanoTime() - start;
  }
}
