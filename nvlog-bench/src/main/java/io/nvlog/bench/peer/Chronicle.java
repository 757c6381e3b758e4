package io.nvlog.bench.peer;

import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.contender.UnavailableException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueStore;

/**
 * Chronicle Queue by its quickest path: an appender for each thread, and {@code writeBytes} from
 * native memory, with no wire format. It never syncs, and has no checksum.
 *
 * <p>It cannot reuse a file, so each new page is a page fault. Its makers advise a thread that
 * touches the pages ahead of the writers; theirs is sold separately, so there is one here. It rolls
 * by the clock only, so its clock moves on a day when a file is large, and the old file is deleted.
 */
public final class Chronicle implements Target {
  private static final int RINGS_IN_A_FILE = 2;
  private static final RollCycles CYCLE = RollCycles.FAST_DAILY;

  /** A writer reports what it wrote this rarely, so that the count costs nothing. */
  private static final int REPORT_BYTES = 1 << 20;

  /** Its lock is not fair, and can starve a writer when threads outnumber the cores. */
  private static final int LOCK_TIMEOUT_MILLIS = 60_000;

  private static final int PRETOUCH_BYTES = 16 << 20;
  private static final int PRETOUCH_PAUSE_NANOS = 500_000;
  private static final int PAGE = 4096;

  static {
    // The module that would send usage reports is not on the class path either.
    System.setProperty("chronicle.analytics.disable", "true");
    System.setProperty("chronicle.announcer.disable", "true");
    // Its advice for production.
    System.setProperty("disable.resource.warning", "true");
    System.setProperty("disable.single.threaded.check", "true");
    System.setProperty("bytes.bounds.unchecked", "true");
  }

  private final AtomicLong written = new AtomicLong();
  private final SingleChronicleQueue queue;
  private final long fileBytes;
  private final CompletableFuture<Void> pretoucher;
  private volatile boolean closing;

  /** Creates a queue. */
  public Chronicle(Config config) throws IOException {
    fileBytes = RINGS_IN_A_FILE * config.ringBytes();
    if (Files.getFileStore(Files.createDirectory(config.path())).getUsableSpace() < 4 * fileBytes) {
      throw new UnavailableException("it needs %d MiB of free space".formatted(fileBytes >> 18));
    }
    queue =
        SingleChronicleQueueBuilder.binary(config.path())
            .rollCycle(CYCLE)
            .blockSize(2 * fileBytes) // so that it does not have to map more in mid-file
            .timeProvider(() -> day() * CYCLE.lengthInMillis())
            .storeFileListener(this::deleteIfOld)
            .timeoutMS(LOCK_TIMEOUT_MILLIS)
            .checkInterrupts(false)
            .build();
    pretoucher =
        CompletableFuture.runAsync(
            this::pretouch, task -> Thread.ofPlatform().daemon().start(task));
  }

  private long day() {
    return 1 + written.get() / fileBytes;
  }

  private void deleteIfOld(int cycle, File file) {
    if (cycle < day()) {
      file.delete();
    }
  }

  private void pretouch() {
    while (!closing) {
      int day = (int) day();
      try (SingleChronicleQueueStore store = queue.storeForCycle(day, queue.epoch(), false, null)) {
        if (store != null) {
          pretouch(store, day);
        }
      }
      LockSupport.parkNanos(PRETOUCH_PAUSE_NANOS);
    }
  }

  private void pretouch(SingleChronicleQueueStore store, int day) {
    try (MappedBytes bytes = store.bytes()) {
      long touched = 0;
      while (!closing && day == day()) {
        long position = store.writePosition() / PAGE * PAGE;
        touched = Math.max(touched, position);
        for (; touched < Math.min(position + PRETOUCH_BYTES, fileBytes); touched += PAGE) {
          bytes.compareAndSwapInt(touched, 0, 0);
        }
        LockSupport.parkNanos(PRETOUCH_PAUSE_NANOS);
      }
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    ExcerptAppender appender = queue.createAppender();
    BytesStore<?, ?> source = BytesStore.nativeStoreFrom(payload);
    return new Writer() {
      private long unreported;

      @Override
      public long append() {
        appender.writeBytes(source);
        unreported += payload.length;
        if (unreported >= REPORT_BYTES) {
          written.addAndGet(unreported);
          unreported = 0;
        }
        return 1;
      }
    };
  }

  @Override
  public void close() {
    closing = true;
    try {
      pretoucher.join(); // throws if it failed, and so left the queue at a disadvantage
    } finally {
      queue.close();
      BackgroundResourceReleaser.releasePendingResources(); // or it could still delete a file
    }
  }
}
