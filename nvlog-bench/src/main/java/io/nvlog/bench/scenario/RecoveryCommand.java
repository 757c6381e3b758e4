package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures recovery after a crash, at two sizes of log. */
@Command(
    name = "recovery",
    description =
        "Time and heap to recover a crashed log and one ten times its size, beside a plain read.")
public final class RecoveryCommand implements Callable<Integer> {
  private static final double MIB = 1 << 20;

  @Mixin private final DiskOption disk;

  @Option(
      names = "--mib",
      paramLabel = "N",
      converter = Positive.class,
      description = "The size of the smaller log. Default: ${DEFAULT-VALUE}.")
  int smallMib;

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
  int rounds;

  @Option(
      names = "--cold",
      description = "Drops the log from the page cache first, as a reboot would. Needs GNU dd.")
  boolean cold;

  private static final class Series {
    final long logBytes;
    final Samples readNanos = new Samples();
    final Samples openNanos = new Samples();
    final Samples replayNanos = new Samples();
    final Samples allocatedBytes = new Samples();
    final Samples retainedBytes = new Samples();

    Series(long logBytes) {
      this.logBytes = logBytes;
    }

    String gigabytesPerSecond(Samples nanos) {
      return decimal((double) logBytes / nanos.median());
    }
  }

  RecoveryCommand() {
    this(new DiskOption(), 200, 3);
  }

  /** Takes the options from another command. */
  public RecoveryCommand(DiskOption disk, int smallMib, int rounds) {
    this.disk = disk;
    this.smallMib = smallMib;
    this.rounds = rounds;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    measure().print();
    return 0;
  }

  /** Crashes and recovers a log at each size. */
  public Section measure() throws IOException, InterruptedException {
    var small = new Series((long) smallMib << 20);
    var large = new Series(10 * small.logBytes);
    try (Scratch scratch = disk.scratch(CrashingWriter.capacityFor(large.logBytes))) {
      for (int round = 0; round < rounds; round++) {
        crashAndRecover(small, scratch);
        crashAndRecover(large, scratch);
      }
      return table(List.of(small, large))
          .section(
              growth(small, large),
              "Commits of %d B, on %s, with the page cache %s. Each recovery is a new JVM with -Xmx%dm."
                  .formatted(size, scratch.fileSystem(), cold ? "cold" : "warm", Restart.HEAP_MIB));
    }
  }

  private static String growth(Series small, Series large) {
    double extraNanos = large.openNanos.median() - small.openNanos.median();
    double extraGib = (double) (large.logBytes - small.logBytes) / (1 << 30);
    return "Ten times the log takes %s the time: each further GiB adds %s ms."
        .formatted(
            ratio(large.openNanos.median(), small.openNanos.median()),
            whole(extraNanos / 1e6 / extraGib));
  }

  private void crashAndRecover(Series series, Scratch parent)
      throws IOException, InterruptedException {
    System.err.printf("Crashing and recovering %d MiB%n", series.logBytes >> 20);
    try (Scratch scratch = Scratch.in(parent.path(), 0)) {
      Path file = scratch.path().resolve("crashed.nvlog");
      long commits = CrashingWriter.run(file, series.logBytes, size);
      dropCacheIfCold(file);
      series.readNanos.add(nanosToRead(file, series.logBytes));
      dropCacheIfCold(file);
      Restart restart = Restart.measure(file);
      if (restart.replayed() != commits) {
        throw new BenchException(
            "%d commits were acknowledged, and %d replayed".formatted(commits, restart.replayed()));
      }
      series.openNanos.add(restart.openNanos());
      series.replayNanos.add(restart.replayNanos());
      series.allocatedBytes.add(restart.allocatedBytes());
      series.retainedBytes.add(restart.retainedBytes());
    }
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

  private static Table table(List<Series> all) {
    var table =
        new Table(
            "log MiB",
            "recovery ms",
            "+/-",
            "recovery GB/s",
            "plain read GB/s",
            "over read",
            "replay GB/s",
            "allocated MiB",
            "retained MiB");
    for (Series series : all) {
      table.row(
          whole((double) series.logBytes / MIB),
          whole(series.openNanos.median() / 1e6),
          series.openNanos.spread(),
          series.gigabytesPerSecond(series.openNanos),
          series.gigabytesPerSecond(series.readNanos),
          ratio(series.readNanos.median(), series.openNanos.median()),
          series.gigabytesPerSecond(series.replayNanos),
          decimal(series.allocatedBytes.median() / MIB),
          decimal(series.retainedBytes.median() / MIB));
    }
    return table;
  }
}
