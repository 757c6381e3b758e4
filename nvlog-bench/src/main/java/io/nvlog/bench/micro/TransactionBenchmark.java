package io.nvlog.bench.micro;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Scratch;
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

/** One committed transaction of several records. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = Trial.NATIVE_ACCESS)
public class TransactionBenchmark {
  @Param("EMULATED_PMEM")
  public Medium medium;

  @Param public FlushPolicy policy;

  @Param("8")
  public int records;

  @Param("128")
  public int size;

  @Param("/dev/shm")
  public String folder;

  private Scratch scratch;
  private NvLog log;
  private byte[] payload;

  /** Creates the log, and primes it. */
  @Setup
  public void open() throws IOException {
    scratch = Scratch.in(Path.of(folder), Target.RING_BYTES);
    log =
        NvLogTarget.endless(scratch.path().resolve("log"), Target.RING_BYTES, medium)
            .flushPolicy(policy)
            .open();
    payload = Payloads.of(size);
    Priming.run(this::commit, records * size);
  }

  /** Begins, appends and commits. */
  @Benchmark
  public long commit() throws IOException {
    return NvLogTarget.commit(log, records, payload);
  }

  /** Closes and deletes the log. */
  @TearDown
  public void close() throws IOException {
    log.close();
    scratch.close();
  }
}
