package io.nvlog.bench.micro;

import io.nvlog.Medium;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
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
public class DifferentialBenchmark extends Forked {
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
  private Target target;
  private Target.Writer writer;

  /** Creates the log, and takes it round its ring. */
  @Setup
  public void open() throws IOException {
    long ringBytes = (long) ringMib << 20;
    scratch = Scratch.in(Path.of(folder), ringBytes);
    Path path = scratch.path().resolve("log");
    Style style = differential ? Style.DIFFERENCE : Style.ON_COMMIT;
    target = new NvLogTarget(new Config(path, ringBytes, false, 1, 1, style, 0), medium);
    target.lap();
    writer = target.writer(0, 1, Payloads.of(differential ? changedBytes : PAGE_BYTES));
  }

  /** Commits the change. */
  @Benchmark
  public long change() throws IOException {
    return writer.append();
  }

  /** Closes and deletes the log. */
  @TearDown
  public void close() throws IOException {
    target.close();
    scratch.close();
  }
}
