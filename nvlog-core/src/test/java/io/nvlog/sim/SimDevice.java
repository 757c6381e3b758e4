package io.nvlog.sim;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Notes;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Objects;

/**
 * One mapping of a simulated file. Each method stands for one instruction or system call, and keeps
 * no buffer and no memory of errors: all of that is the production code's.
 */
final class SimDevice implements Device {
  private final Machine machine;
  private final Storage storage;
  private final Path path;
  private final SimFile file;
  private final Medium medium;
  private final boolean readOnly;
  private final int unit;
  private volatile boolean closed;

  SimDevice(
      Machine machine, Storage storage, Path path, SimFile file, Medium medium, boolean readOnly) {
    this.machine = machine;
    this.storage = storage;
    this.path = path;
    this.file = file;
    this.medium = medium;
    this.readOnly = readOnly;
    this.unit = medium == Medium.PMEM ? SimFile.WORD : SimFile.SECTOR;
  }

  @Override
  public Medium medium() {
    return medium;
  }

  @Override
  public Durability durability() {
    return medium == Medium.PMEM || medium == Medium.FILE
        ? Durability.POWER_LOSS
        : Durability.PROCESS_CRASH;
  }

  @Override
  public boolean usesLibpmem() {
    return false;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, size());
    if (machine.step(Kind.STORE, path, offset) == Outcome.DROP) {
      return;
    }
    if (readOnly || closed) {
      throw machine.fail(
          new AssertionError("a store to a closed or read-only mapping kills the JVM"));
    }
    if (medium == Medium.FILE && machine.step(Kind.WRITE_CALL, path, offset) == Outcome.FAIL) {
      write(offset, source, from, machine.nextInt(length) & -SimFile.WORD);
      throw new InjectedFault(Kind.WRITE_CALL, path);
    }
    copyIn(offset, source, from, length);
  }

  /** In two parts, in either order, so that a kill or another thread can come between them. */
  private void copyIn(long offset, byte[] source, int from, int length) {
    int words = length / SimFile.WORD;
    if (words < 2) {
      write(offset, source, from, length);
      return;
    }
    int cut = SimFile.WORD * (1 + machine.nextInt(words - 1));
    boolean backwards = machine.nextInt(2) == 0;
    Runnable low = () -> write(offset, source, from, cut);
    Runnable high = () -> write(offset + cut, source, from + cut, length - cut);
    (backwards ? high : low).run();
    machine.step(Kind.MID_STORE, path, offset);
    (backwards ? low : high).run();
  }

  private void write(long offset, byte[] source, int from, int length) {
    machine.change(() -> file.write(offset, source, from, length, unit));
  }

  @Override
  public void raise(long offset, long value) throws IOException {
    if (machine.step(Kind.RAISE, path, offset) == Outcome.DROP) {
      return;
    }
    checkOpen();
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    machine.change(
        () -> {
          file.read(offset, word.array(), 0, Long.BYTES);
          word.putLong(0, Math.max(value, word.getLong(0)));
          file.write(offset, word.array(), 0, Long.BYTES, unit);
        });
  }

  @Override
  public Notes notes(long offset, int length) {
    Objects.checkFromIndexSize(offset, length, size());
    return (at, value) -> note(offset + Objects.checkFromIndexSize(at, Long.BYTES, length), value);
  }

  /** It takes no step, as a kill just before it differs only in what another thread does next. */
  private void note(long offset, long value) {
    machine.mayPreempt();
    checkOpen();
    machine.change(() -> file.note(offset, value));
  }

  @Override
  public void fence() {
    if ((medium == Medium.PMEM || medium == Medium.EMULATED_PMEM)
        && machine.step(Kind.FENCE, path, 0) == Outcome.PROCEED) {
      machine.change(file::fence);
    }
  }

  @Override
  public void sync(long offset, long length) throws IOException {
    Objects.checkFromIndexSize(offset, length, size());
    if (medium == Medium.PMEM) {
      return;
    }
    checkOpen();
    long count;
    synchronized (storage) {
      count = file.writeCount();
    }
    Outcome outcome = machine.step(Kind.SYNC, path, offset);
    boolean fails = outcome == Outcome.FAIL;
    if (outcome != Outcome.DROP) {
      machine.change(() -> file.sync(offset, length, count, fails ? machine.random : null));
    }
    if (fails) {
      throw new InjectedFault(Kind.SYNC, path);
    }
  }

  @Override
  public void load(long offset, byte[] target, int from, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, size());
    machine.mayPreempt();
    checkOpen();
    synchronized (storage) {
      file.read(offset, target, from, length);
    }
  }

  /** As a closed arena does. */
  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("Already closed");
    }
  }

  @Override
  public long fileIdentity() {
    return file.identity;
  }

  @Override
  public void allocate() {}

  @Override
  public void growTo(long size) {
    machine.change(() -> file.growDurably(size));
  }

  @Override
  public void prefault() {}

  @Override
  public void close() {
    closed = true;
  }
}
