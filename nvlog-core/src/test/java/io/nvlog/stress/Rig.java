package io.nvlog.stress;

import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** The production log on {@link WatchedMemory}, with calls that check what they promised. */
final class Rig {
  final WatchedMemory memory;
  final NvLog log;

  /** The payloads of each acknowledged transaction, by commit LSN. */
  private final TreeMap<Long, List<String>> acknowledged = new TreeMap<>();

  Rig(Medium medium) throws IOException {
    memory = new WatchedMemory(medium);
    log = open();
  }

  private NvLog open() throws IOException {
    Host host = new Host(diskWith(memory), new ModelScheduler(), new Random(1), ModelWorker::new);
    return new BuilderImpl(Path.of("/model.nvlog"), host).fullTimeout(Duration.ZERO).open();
  }

  private static Disk diskWith(WatchedMemory memory) {
    InvocationHandler handler =
        (_, method, arguments) ->
            switch (method.getName()) {
              case "resolve" -> arguments[0];
              case "exists" -> true;
              case "isDevice" -> false;
              case "bootId" -> 1L;
              case "mountOf" -> Optional.empty();
              case "claim" -> new NoClaim();
              case "map" -> memory.reopen();
              case "syncFolder" -> null;
              default -> throw new UnsupportedOperationException(method.getName());
            };
    return (Disk)
        Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, handler);
  }

  private static final class NoClaim implements Disk.Claim {
    @Override
    public void lockRing() {}

    @Override
    public void close() {}
  }

  /** Commits one record. Its length gives it a content of its own. */
  void append(int length) throws IOException {
    long lsn = log.append(payload(length));
    acknowledge(lsn, new long[] {lsn}, new int[] {length});
  }

  /** Begins a transaction with one record, which on {@code PMEM} stays in its buffer. */
  Pending begin(int length) throws IOException {
    return new Pending().append(length);
  }

  /** An open transaction. */
  final class Pending {
    private final Transaction transaction = log.begin();
    private long[] lsns = {};
    private int[] lengths = {};

    private Pending() throws IOException {}

    Pending append(int length) throws IOException {
      note(transaction.append(payload(length)), length);
      return this;
    }

    void note(long lsn, int length) {
      lsns = Arrays.copyOf(lsns, lsns.length + 1);
      lengths = Arrays.copyOf(lengths, lengths.length + 1);
      lsns[lsns.length - 1] = lsn;
      lengths[lengths.length - 1] = length;
    }

    void commit() throws IOException {
      acknowledge(transaction.commit(), lsns, lengths);
    }
  }

  void flush() throws IOException {
    long endLsn = log.endLsn();
    log.flush();
    check(memory.isStable(Superblock.FIRST_LSN, endLsn), "a flush left a frame unstable");
  }

  void acknowledge(long commitLsn, long[] lsns, int[] lengths) {
    List<String> records = new ArrayList<>();
    for (int i = 0; i < lsns.length; i++) {
      check(memory.isStable(lsns[i], lsns[i] + lengths[i]), "an acknowledged record is unstable");
      records.add(lsns[i] + Arrays.toString(payload(lengths[i])));
    }
    long fromLsn = memory.medium() == Medium.FILE ? Superblock.FIRST_LSN : commitLsn;
    check(memory.isStable(fromLsn, commitLsn + 1), "recovery would not reach a commit");
    check(acknowledged.put(commitLsn, records) == null, "an LSN was given out twice");
  }

  /** Closes and recovers the log, which must then hold what was acknowledged and nothing else. */
  void checkRecovery() throws IOException {
    log.close();
    check(memory.violation() == null, memory.violation());
    try (NvLog recovered = open()) {
      List<LogRecord> records = new ArrayList<>();
      recovered.replay(records::add);
      List<String> found =
          records.stream().map(r -> r.lsn() + Arrays.toString(r.toByteArray())).toList();
      List<String> expected =
          acknowledged.tailMap(recovered.checkpointLsn()).values().stream()
              .flatMap(List::stream)
              .toList();
      check(found.equals(expected), "recovered " + found + " and not " + expected);
    }
  }

  static byte[] payload(int length) {
    byte[] payload = new byte[length];
    Arrays.fill(payload, (byte) length);
    return payload;
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
