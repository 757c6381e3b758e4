package io.nvlog.bench.micro;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Scratch;
import io.nvlog.engine.PageDiff;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Logs one change to a page, either as the page's new image, which is what SQLite's WAL holds, or
 * as NVWAL does, by its difference. The time of a difference includes finding it.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "--enable-native-access=ALL-UNNAMED",
      Runner.HEAP,
      Runner.YOUNG_GENERATION,
      Runner.TOUCH_HEAP
    })
public class DifferentialBenchmark {
  private static final int PAGE_BYTES = 4096;

  @Param({"false", "true"})
  public boolean differential;

  @Param({"16", "128", "1024"})
  public int changedBytes;

  @Param("EMULATED_PMEM")
  public Medium medium;

  @Param("/dev/shm")
  public String folder;

  @Param("128")
  public int ringMib;

  private Scratch scratch;
  private NvLog log;
  private Target.Writer writer;

  /** Returns a writer that logs a change to one run of bytes, in the middle of a page. */
  private static Target.Writer writer(NvLog log, boolean differential, int changedBytes) {
    byte[] before = Payloads.of(PAGE_BYTES);
    byte[] after = before.clone();
    int start = (PAGE_BYTES - changedBytes) / 2;
    for (int i = start; i < start + changedBytes; i++) {
      after[i] = (byte) ~after[i];
    }
    return differential
        ? () -> log.append(PageDiff.between(1, before, after).toByteArray())
        : () -> log.append(after);
  }

  /** Creates the log, and takes it round its ring. */
  @Setup
  public void open() throws IOException {
    long ringBytes = (long) ringMib << 20;
    scratch = Scratch.in(Path.of(folder), ringBytes);
    log = NvLogTarget.endless(scratch.path().resolve("log"), ringBytes, medium).open();
    writer = writer(log, differential, changedBytes);
    byte[] page = Payloads.of(PAGE_BYTES);
    while (log.endLsn() < ringBytes) {
      log.append(page);
    }
  }

  /** Commits the change. */
  @Benchmark
  public long change() throws IOException {
    return writer.append();
  }

  /** Closes and deletes the log. */
  @TearDown
  public void close() throws IOException {
    log.close();
    scratch.close();
  }
}
